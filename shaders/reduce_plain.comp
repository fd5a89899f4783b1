#version 450
#extension GL_GOOGLE_include_directive : require

// One level a dispatch, one node an invocation.

#include "reduce.glsl"

void main() {
  PREPARE_HASHING();
  uint node = gl_GlobalInvocationID.x;
  if (node >= pass.outputs) return;
  uint children = pass.source + 2 * node;
  store_node(pass.target + node, parent_of(load_node(children), load_node(children + 1)));
}
