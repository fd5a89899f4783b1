#version 450
#extension GL_GOOGLE_include_directive : require

// Replaces each tile's entry by the sum of those before it. One workgroup takes a batch.

#include "scan.glsl"

layout(binding = kTilesBinding) buffer Tiles { uvec4 tiles[]; };
// The host reads these. There is one for each slot.
layout(binding = kSumsBinding) writeonly buffer Sums { uvec4 sums[]; };

void main() {
  SlotHeader header = read_header();
  uint tile_count = (header.end + kTileSize - 1) / kTileSize;
  uint share = (tile_count + kGroupSize - 1) / kGroupSize;
  uint begin = first_entry() + min(gl_LocalInvocationIndex * share, tile_count);
  uint end = min(begin + share, first_entry() + tile_count);

  uvec4 own = uvec4(0);
  for (uint entry = begin; entry < end; ++entry) own = combine(own, tiles[entry]);

  uvec4 total;
  uvec4 before = combine(uvec4(0, 0, 0, header.begin), sum_before(own, total));
  for (uint entry = begin; entry < end; ++entry) {
    uvec4 counted = tiles[entry];
    tiles[entry] = before;
    before = combine(before, counted);
  }
  if (gl_LocalInvocationIndex == 0) {
    tiles[first_entry() + scan.entries_per_slot - 1] = total;
    sums[scan.batches[gl_WorkGroupID.y].slot] = total;
  }
}
