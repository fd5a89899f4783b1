// What both reductions share.

#include "hash.glsl"

layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Push { ReduceParameters pass; };
layout(binding = kSliceBinding) buffer Slice { uvec4 slice[]; };

Hash load_node(uint position) { return Hash(slice[2 * position], slice[2 * position + 1]); }

void store_node(uint position, Hash node) {
  slice[2 * position] = node.high;
  slice[2 * position + 1] = node.low;
}

Hash parent_of(Hash left, Hash right) {
  if (kEqualSiblingsMatter && left == right) slice[2 * pass.equal_flag].x = 1;
  return hash_node(left, right);
}
