// SHA-256 of 0x00 and a record, or of 0x01 and two nodes.

#include "sha256/compress.glsl"

const uint kLeafPrefixSize = 1;
const bool kEqualSiblingsMatter = false;
const int kFinishingBlocks = 0;

Hash finish_leaf(Hash first) { return first; }

// The words a byte later, behind the last byte of `before`.
uvec4 delayed(uint before, uvec4 words) { return uvec4(before, words.xyz) << 24 | words >> 8; }

Hash hash_node(Hash left, Hash right) {
#ifdef ROLLED
  uvec4 w0 = delayed(1, left.high), w4 = delayed(left.high.w, left.low);
  uvec4 w8 = delayed(left.low.w, right.high), w12 = delayed(right.high.w, right.low);
  Hash state = kInitialHash;
  [[dont_unroll]] for (uint block = 0; block < 2; ++block) {
    state = compress(state, w0, w4, w8, w12);
    w0 = uvec4(right.low.w << 24 | kEndMark >> 8, 0, 0, 0);
    w4 = w8 = uvec4(0);
    w12 = uvec4(0, 0, 0, 520);
  }
  return state;
#else
  Hash state = compress(kInitialHash, delayed(1, left.high), delayed(left.high.w, left.low),
                        delayed(left.low.w, right.high), delayed(right.high.w, right.low));
  return compress(state, uvec4(right.low.w << 24 | kEndMark >> 8, 0, 0, 0), uvec4(0), uvec4(0),
                  uvec4(0, 0, 0, 520), 1);
#endif
}

#include "sha256/record.glsl"
