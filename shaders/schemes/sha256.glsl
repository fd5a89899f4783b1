// SHA-256 once, of a block or of two nodes. The trees of single files share it.

#include "sha256/compress.glsl"

const uint kLeafPrefixSize = 0;
const bool kEqualSiblingsMatter = false;
const int kFinishingBlocks = 0;

Hash finish_leaf(Hash first) { return first; }

Hash hash_node(Hash left, Hash right) {
#ifdef ROLLED
  Hash state = kInitialHash;
  [[dont_unroll]] for (uint block = 0; block < 2; ++block) {
    state = compress(state, left.high, left.low, right.high, right.low);
    left = Hash(uvec4(kEndMark, 0, 0, 0), uvec4(0));
    right = Hash(uvec4(0), uvec4(0, 0, 0, 512));
  }
  return state;
#else
  Hash state = compress(kInitialHash, left.high, left.low, right.high, right.low);
  return compress(state, uvec4(kEndMark, 0, 0, 0), uvec4(0), uvec4(0), uvec4(0, 0, 0, 512), 0);
#endif
}

#include "sha256/record.glsl"
