#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_shader_subgroup_shuffle : require

// Several levels a dispatch, with nodes passed between lanes by shuffles.
//
// Halving the busy lanes on every level wastes most of them. So on wide levels each lane hashes two
// pairs and trades one result with its neighbour. Two lanes turn groups A and B, of four nodes each,
// into their roots, in three hashes a lane:
//
//   lane              0    1
//   load, hash, keep  A0   B1
//   load, hash, send  B0   A1
//   hash              A    B
//
// A third level in the same way is slower: the last workgroups then run on alone for longer.
//
// Near the top there are more lanes than nodes, and folding them saves dispatches.

#include "reduce.glsl"

shared uint clusters_started;

// Numbers the lanes so that each cluster has consecutive numbers. Vulkan ties lanes to local
// invocation indexes only under an optional extension.
uint number_lane() {
  if (gl_LocalInvocationIndex == 0) clusters_started = 0;
  barrier();
  uint member = gl_SubgroupInvocationID & (pass.cluster - 1);
  uint cluster = 0;
  if (member == 0) cluster = atomicAdd(clusters_started, 1);
  cluster = subgroupShuffle(cluster, gl_SubgroupInvocationID - member);
  return gl_WorkGroupID.x * kGroupSize + cluster * pass.cluster + member;
}

Hash pick(bool condition, Hash if_true, Hash if_false) {
  return Hash(mix(if_false.high, if_true.high, bvec4(condition)),
              mix(if_false.low, if_true.low, bvec4(condition)));
}

void main() {
  PREPARE_HASHING();
  uint lane = number_lane();
  uint shuffles = pass.spread + pass.fold;
  uint side = lane & pass.spread;
  uint first_pair = (lane - side << pass.spread) + side;
  uint loads = 1 + pass.spread;

  // One loop around a single copy of the hash: it is thousands of instructions long.
  Hash node, kept;
  for (uint turn = 0; turn < loads + shuffles; ++turn) {
    Hash left, right;
    if (turn < loads) {
      // Every lane must take part in shuffles, so those past the end repeat the last group.
      uint pair = first_pair + 2 * (turn ^ side);
      pair = min(pair >> shuffles, pass.outputs - 1) << shuffles | pair & (1 << shuffles) - 1;
      left = load_node(pass.source + 2 * pair);
      right = load_node(pass.source + 2 * pair + 1);
    } else {
      uint bit = 1 << turn - loads;
      bool upper = (lane & bit) != 0;
      Hash received = Hash(subgroupShuffleXor(node.high, bit), subgroupShuffleXor(node.low, bit));
      left = pick(upper, received, kept);
      right = pick(upper, kept, received);
    }
    node = parent_of(left, right);
    // In a fold, both lanes go on with the same pair.
    if (turn == 0 || pass.spread == 0) kept = node;
  }

  uint result = lane >> pass.fold;
  if (result << pass.fold == lane && result < pass.outputs) store_node(pass.target + result, node);
}
