// What the shaders that hash have in common. The build makes "chosen_scheme.glsl" include one file
// of schemes/, which defines:
//
//   PREPARE_HASHING()            what every invocation runs before it hashes or returns
//   hash_leaf(start, size)       the leaf of the record at that byte of the ring
//   hash_node(left, right)
//   block_count(size)            how much work a record is, in blocks of the hash function
//   as_words(bytes)              half a digest, from the order of the ring to that of a Hash
//   compress_once(state, other)  one call of the compression function, for benchmarks
//   kEqualSiblingsMatter         whether the scheme's odd nodes pair with themselves
//
// One of UNROLLED, VARIABLE_ROTATES and ROLLED is defined; sha256/compress.glsl explains them.

#extension GL_EXT_control_flow_attributes : require

#include "layout.h"

// A digest as eight numbers, in the scheme's shader_word_order.
struct Hash {
  uvec4 high;
  uvec4 low;
};

layout(binding = kRingBinding) readonly buffer Ring { uvec4 ring[]; };

#include "chosen_scheme.glsl"
