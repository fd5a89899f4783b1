// SHA-256 twice, of a record or of two nodes.

#include "sha256/compress.glsl"

const uint kLeafPrefixSize = 0;
const bool kEqualSiblingsMatter = true;
const int kFinishingBlocks = 1;

Hash finish_leaf(Hash first) {
  return compress(kInitialHash, first.high, first.low, uvec4(kEndMark, 0, 0, 0),
                  uvec4(0, 0, 0, 256), 0xff);
}

Hash hash_node(Hash left, Hash right) {
#ifdef ROLLED
  Hash state = kInitialHash;
  [[dont_unroll]] for (uint block = 0; block < 3; ++block) {
    state = compress(state, left.high, left.low, right.high, right.low);
    if (block == 0) {
      left = Hash(uvec4(kEndMark, 0, 0, 0), uvec4(0));
      right = Hash(uvec4(0), uvec4(0, 0, 0, 512));
    } else {
      left = state;
      right = Hash(uvec4(kEndMark, 0, 0, 0), uvec4(0, 0, 0, 256));
      state = kInitialHash;
    }
  }
  return left;
#else
  Hash state = compress(kInitialHash, left.high, left.low, right.high, right.low);
  state = compress(state, uvec4(kEndMark, 0, 0, 0), uvec4(0), uvec4(0), uvec4(0, 0, 0, 512), 0);
  return finish_leaf(state);
#endif
}

#include "sha256/record.glsl"
