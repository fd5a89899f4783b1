#version 450
#extension GL_GOOGLE_include_directive : require

// Counts the records, lines and CRs of each tile, and looks for NULs in text.

#include "scan.glsl"

layout(binding = kTilesBinding) writeonly buffer Tiles { uvec4 tiles[]; };

// A tile has fewer than 2^16 of anything.
shared uint records_and_lines;
shared uint crs;
shared uint next_line;

void main() {
  SlotHeader header = read_header();
  if (gl_WorkGroupID.x * kTileSize >= header.end) return;
  if (gl_LocalInvocationIndex == 0) {
    records_and_lines = 0;
    crs = 0;
    next_line = 0;
  }
  barrier();

  uint at = own_bytes();
  Borders low = find_borders(header, at);
  Borders high = find_borders(header, at + 32);
  uvec4 own = combine(tally(low, at), tally(high, at + 32));
  if ((low.refused_nuls | high.refused_nuls) != 0) own.w = kFoundNul;
  atomicAdd(records_and_lines, own.x << 16 | own.y);
  if (own.z != 0) atomicAdd(crs, own.z);
  atomicMax(next_line, own.w);
  barrier();

  if (gl_LocalInvocationIndex == 0) {
    tiles[first_entry() + gl_WorkGroupID.x] =
        uvec4(records_and_lines >> 16, records_and_lines & 0xffffu, crs, next_line);
  }
}
