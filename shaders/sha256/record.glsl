// Reads a record from the ring, pads it and hashes it. The scheme has defined:
//
//   kLeafPrefixSize    how many zero bytes come before the record: 0 or 1
//   finish_leaf()      from the record's SHA-256 to its leaf
//   kFinishingBlocks   how many blocks that hashes: 0, or 1 for a second SHA-256

uint block_count(uint size) { return (kLeafPrefixSize + size + 8) / 64 + 1; }

uvec4 big_endian(uvec4 words) {
  return words << 24 | (words & 0xff00u) << 8 | words >> 8 & 0xff00u | words >> 24;
}

// Keeps the bytes of the message, and marks their end. `left` of them remain at the start of the
// block, and these are its words from `first` on.
uvec4 padded(uvec4 words, int first, int left) {
  uint bits = 8 * uint(left) & 31u;
  uvec4 last = words & ~(~0u >> bits) | kEndMark >> bits;
  ivec4 starts = 4 * (first + ivec4(0, 1, 2, 3));
  return mix(words, mix(last, uvec4(0), lessThan(ivec4(left), starts)),
             lessThan(ivec4(left), starts + 4));
}

#ifdef ROLLED

uint ring_word(uint i) { return ring[i / 4][i % 4]; }

// The 16 bytes at `at`, as big-endian words. It takes fewer registers than unaligned().
uvec4 load_words(uint at) {
  uint i = at / 4;
  uint shift = 8 * (at % 4);
  uvec4 words = uvec4(ring_word(i), ring_word(i + 1), ring_word(i + 2), ring_word(i + 3));
  return big_endian(words >> shift | uvec4(words.yzw, ring_word(i + 4)) << 1 << (31 - shift));
}

// There are no registers for a block beside the window, so words are loaded as rounds need them.
Hash hash_leaf(uint start, uint size) {
  uint total = kLeafPrefixSize + size;
  Hash state = kInitialHash;
  for (int left = int(total); left > -9 - 64 * kFinishingBlocks; left -= 64) {
    // A block after those of the message does what finish_leaf() does.
    bool finishing = kFinishingBlocks != 0 && left <= -9;
    Window w = Window(state.high, state.low, uvec4(kEndMark, 0, 0, 0), uvec4(0, 0, 0, 256));
    if (finishing) state = kInitialHash;
    Hash working = state;
    [[dont_unroll]] for (uint turn = 0; turn < 16; ++turn) {
      uvec4 words = w.w0;
      if (turn >= 4) {
        words = expanded(w);
      } else if (!finishing) {
        int rest = left - 16 * int(turn);
        words = load_words(start + size - rest);
        if (kLeafPrefixSize != 0 && rest == total) words.x &= 0x00ffffffu;
        if (rest < 16) words = padded(words, 0, rest);
        if (turn == 3 && rest < 8) words.w = 8 * total;
      }
      four_rounds(working, w, words, turn);
    }
    state = Hash(state.high + working.high, state.low + working.low);
  }
  return state;
}

#else

uvec4 rotated(uvec4 words, uint bits) { return words >> (bits & 31u) | words << (32u - bits & 31u); }

// The 16 bytes that start `skip` bytes into `low`, as big-endian words.
uvec4 unaligned(uvec4 low, uvec4 high, uint skip) {
  bool two = (skip & 8) != 0;
  bool one = (skip & 4) != 0;
  uvec4 first_six = two ? uvec4(low.zw, high.xy) : low;
  uvec2 rest_of_six = two ? high.zw : high.xy;
  uvec4 words = one ? uvec4(first_six.yzw, rest_of_six.x) : first_six;
  uint fifth = one ? rest_of_six.y : rest_of_six.x;
  // Each word gets its four bytes first. Two rotates then both align and reverse them.
  uint shift = 8 * (skip & 3);
  words = SELECT(~0u << shift, words, uvec4(words.yzw, fifth));
  return SELECT(0x00ff00ffu, rotated(words, shift + 24), rotated(words, shift + 8));
}

// Warps are at different places in a map, and two copies of the rounds outgrow NVIDIA's cache for
// instructions. So the loop also does the work of finish_leaf(). RADV's shorter code fits twice.
#ifdef VARIABLE_ROTATES
const int kFinishingTurns = 0;
#else
const int kFinishingTurns = kFinishingBlocks;
#endif

Hash hash_leaf(uint start, uint size) {
  int left = int(kLeafPrefixSize + size);
  uint quad = (start - kLeafPrefixSize) / 16;
  uint skip = (start - kLeafPrefixSize) % 16;
  uint first_byte = kLeafPrefixSize == 0 ? ~0u : 0x00ffffffu;
  Hash state = kInitialHash;
  // The mark and the length need 9 bytes after the message.
  for (; left > -9 - 64 * kFinishingTurns; left -= 64, quad += 4) {
    uvec4 w0, w4, w8, w12;
    if (kFinishingTurns != 0 && left <= -9) {
      w0 = state.high;
      w4 = state.low;
      w8 = uvec4(kEndMark, 0, 0, 0);
      w12 = uvec4(0, 0, 0, 256);
      state = kInitialHash;
    } else {
      uvec4 q1 = ring[quad + 1], q2 = ring[quad + 2], q3 = ring[quad + 3];
      w0 = unaligned(ring[quad], q1, skip);
      w4 = unaligned(q1, q2, skip);
      w8 = unaligned(q2, q3, skip);
      w12 = unaligned(q3, ring[quad + 4], skip);
      w0.x &= first_byte;
      first_byte = ~0u;
      if (left < 64) {
        w0 = padded(w0, 0, left);
        w4 = padded(w4, 4, left);
        w8 = padded(w8, 8, left);
        w12 = padded(w12, 12, left);
        if (left < 56) w12.w = 8 * (kLeafPrefixSize + size);
      }
    }
    state = compress(state, w0, w4, w8, w12);
  }
  return kFinishingTurns != 0 ? state : finish_leaf(state);
}

#endif

uvec4 as_words(uvec4 bytes) { return big_endian(bytes); }

Hash compress_once(Hash state, Hash other) {
  return compress(state, other.high, other.low, state.low, state.high);
}
