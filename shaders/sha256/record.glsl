// Reads a record from the ring, pads it and hashes it. The scheme has defined:
//
//   kLeafPrefixSize    how many zero bytes come before the record: 0 or 1
//   finish_leaf()      from the record's SHA-256 to its leaf
//   kFinishingBlocks   how many blocks that hashes: 0, or 1 for a second SHA-256

uint block_count(uint size) { return (kLeafPrefixSize + size + 8) / 64 + 1; }

uvec4 big_endian(uvec4 words) {
  return words << 24 | (words & 0xff00u) << 8 | words >> 8 & 0xff00u | words >> 24;
}

// The 16 bytes that start `skip` bytes into `low`, as big-endian words.
uvec4 unaligned(uvec4 low, uvec4 high, uint skip) {
  bool two = (skip & 8) != 0;
  bool one = (skip & 4) != 0;
  uvec4 first_six = two ? uvec4(low.zw, high.xy) : low;
  uvec2 rest_of_six = two ? high.zw : high.xy;
  uvec4 words = one ? uvec4(first_six.yzw, rest_of_six.x) : first_six;
  uint fifth = one ? rest_of_six.y : rest_of_six.x;
  uint shift = 8 * (skip & 3);
  // Two shifts, because one by 32 is undefined.
  return words << shift | uvec4(words.yzw, fifth) >> 1 >> (31 - shift);
}

// Keeps the bytes of the message, of which `left` remain at the first word, and marks their end.
uvec4 padded(uvec4 words, int left) {
  ivec4 remaining = left - ivec4(0, 4, 8, 12);
  uvec4 bits = 8 * uvec4(remaining) & 31u;
  uvec4 last = words & ~(uvec4(~0u) >> bits) | uvec4(kEndMark) >> bits;
  return mix(mix(last, uvec4(0), lessThan(remaining, ivec4(0))), words,
             greaterThanEqual(remaining, ivec4(4)));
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
        if (rest < 16) words = padded(words, rest);
        if (turn == 3 && rest < 8) words.w = 8 * total;
      }
      four_rounds(working, w, words, turn);
    }
    state = Hash(state.high + working.high, state.low + working.low);
  }
  return state;
}

#else

Hash hash_leaf(uint start, uint size) {
  int left = int(kLeafPrefixSize + size);
  uint quad = (start - kLeafPrefixSize) / 16;
  uint skip = (start - kLeafPrefixSize) % 16;
  uint first_byte = kLeafPrefixSize == 0 ? ~0u : 0x00ffffffu;
  Hash state = kInitialHash;
  // The mark and the length need 9 bytes after the message.
  for (; left > -9; left -= 64, quad += 4) {
    uvec4 q0 = big_endian(ring[quad]);
    uvec4 q1 = big_endian(ring[quad + 1]);
    uvec4 q2 = big_endian(ring[quad + 2]);
    uvec4 q3 = big_endian(ring[quad + 3]);
    uvec4 q4 = big_endian(ring[quad + 4]);
    uvec4 w0 = unaligned(q0, q1, skip);
    uvec4 w4 = unaligned(q1, q2, skip);
    uvec4 w8 = unaligned(q2, q3, skip);
    uvec4 w12 = unaligned(q3, q4, skip);
    w0.x &= first_byte;
    first_byte = ~0u;
    if (left < 64) {
      w0 = padded(w0, left);
      w4 = padded(w4, left - 16);
      w8 = padded(w8, left - 32);
      w12 = padded(w12, left - 48);
      if (left < 56) w12.w = 8 * (kLeafPrefixSize + size);
    }
    state = compress(state, w0, w4, w8, w12);
  }
  return finish_leaf(state);
}

#endif

uvec4 as_words(uvec4 bytes) { return big_endian(bytes); }

Hash compress_once(Hash state, Hash other) {
  return compress(state, other.high, other.low, state.low, state.high);
}
