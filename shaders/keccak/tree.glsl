// Leaves and nodes from Keccak-256, for a scheme that has defined kLeafHashes as 1 or 2.

#include "keccak/permute.glsl"

const bool kEqualSiblingsMatter = false;
const int kRate = 136;
// The padding is a 1 after the message, and this in the last word of its last block.
const uint kEndMark = 0x80000000u;

uint block_count(uint size) { return size / kRate + 1; }

uvec4 as_words(uvec4 bytes) { return bytes; }

Hash squeezed() { return Hash(uvec4(state[0], state[1]), uvec4(state[2], state[3])); }

#define CLEAR(i) state[i] = uvec2(0);

void start_with(Hash first) {
  EVERY_WORD(CLEAR)
  state[0] = first.high.xy, state[1] = first.high.zw;
  state[2] = first.low.xy, state[3] = first.low.zw;
  state[16].y = kEndMark;
}

Hash compress_once(Hash first, Hash second) {
  start_with(first);
  state[4] = second.high.xy, state[5] = second.high.zw;
  state[6] = second.low.xy, state[7] = second.low.zw;
  state[8].x = 1;
  permute();
  return squeezed();
}

#define KEEP_IF_THEY_DIFFER(word) if (left.word != right.word) words = uvec2(left.word, right.word);

Hash hash_node(Hash left, Hash right) {
  uvec2 words = uvec2(left.low.w, right.low.w);
  KEEP_IF_THEY_DIFFER(low.z) KEEP_IF_THEY_DIFFER(low.y) KEEP_IF_THEY_DIFFER(low.x)
  KEEP_IF_THEY_DIFFER(high.w) KEEP_IF_THEY_DIFFER(high.z) KEEP_IF_THEY_DIFFER(high.y)
  KEEP_IF_THEY_DIFFER(high.x)
  // The first byte that differs is the lowest.
  words &= 0xffu << (findLSB(words.x ^ words.y) & 24);
  bvec4 swaps = bvec4(words.x > words.y);
  return compress_once(Hash(mix(left.high, right.high, swaps), mix(left.low, right.low, swaps)),
                       Hash(mix(right.high, left.high, swaps), mix(right.low, left.low, swaps)));
}

// A block may reach further past its record than the ring's margin does.
uint ring_word(uint i, uint last) {
  i = min(i, last);
  return ring[i / 4][i % 4];
}

// The four bytes at `at`, which `before` begins, and which become padding once none are `left`.
uint message_word(uint at, int left, uint last, inout uint before) {
  uint shift = 8 * (at % 4);
  uint after = ring_word(at / 4 + 1, last);
  uint word = before >> shift | after << 1 << (31 - shift);
  before = after;
  uint mark = 1u << (8 * left & 31);
  return left >= 4 ? word : left >= 0 ? word & mark - 1 | mark : 0;
}

#define ABSORB(i) \
  state[i].x ^= message_word(at + 8 * (i), left - 8 * (i), last, before); \
  state[i].y ^= message_word(at + 8 * (i) + 4, left - 8 * (i) - 4, last, before);

// One loop around one copy of the rounds, whose last turn may hash the hash.
Hash hash_leaf(uint start, uint size) {
  EVERY_WORD(CLEAR)
  uint last = (start + size) / 4;
  for (int left = int(size); left >= -kRate * (kLeafHashes - 1); left -= kRate) {
    if (kLeafHashes > 1 && left < 0) {
      start_with(squeezed());
      state[4].x = 1;
    } else {
      uint at = start + size - left;
      uint before = ring_word(at / 4, last);
      FIVE(ABSORB, 0) FIVE(ABSORB, 5) FIVE(ABSORB, 10) ABSORB(15) ABSORB(16)
      if (left < kRate) state[16].y ^= kEndMark;
    }
    permute();
  }
  return squeezed();
}
