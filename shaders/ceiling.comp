#version 450
#extension GL_GOOGLE_include_directive : require

// Hashes without touching memory, or only reads, to measure how fast the device can do either.

#include "hash.glsl"

layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Push { CeilingParameters work; };
layout(binding = kSliceBinding) writeonly buffer Slice { uvec4 slice[]; };

void main() {
  PREPARE_HASHING();
  Hash older = Hash(gl_GlobalInvocationID.xxxx, gl_GlobalInvocationID.xxxx + 1);
  Hash newer = Hash(uvec4(1, 2, 3, 4), uvec4(5, 6, 7, 8));
  for (uint i = 0; i < work.reads; ++i) {
    newer.low ^= ring[(gl_WorkGroupID.x * work.reads + i) * kGroupSize + gl_LocalInvocationIndex];
  }
  for (uint i = 0; i < work.compressions; ++i) {
    Hash next = compress_once(newer, older);
    older = newer;
    newer = next;
  }
  for (uint i = 0; i < work.nodes; ++i) {
    Hash next = hash_node(older, newer);
    older = newer;
    newer = next;
  }
  // Next to never true, but the compiler cannot know that.
  if (newer.high == newer.low) slice[0] = newer.high;
}
