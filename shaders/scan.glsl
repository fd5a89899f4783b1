// Finding records takes three dispatches: count.comp counts those of each tile, sum.comp adds the
// counts up, and, once the host has said where each batch begins in the slice, place.comp writes
// down where each record lies. This is what they share.

#include "layout.h"

layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Push { ScanParameters scan; };
layout(binding = kRingBinding) readonly buffer Ring { uvec4 ring[]; };

// Adds up two of TileEntry.
uvec4 combine(uvec4 one, uvec4 other) { return uvec4(one.xyz + other.xyz, max(one.w, other.w)); }

shared uvec4 partial_sums[2][kGroupSize];

// The sum over earlier invocations. `total` is that over all.
uvec4 sum_before(uvec4 own, out uvec4 total) {
  uint self = gl_LocalInvocationIndex;
  uint side = 0;
  partial_sums[side][self] = own;
  barrier();
  for (uint distance = 1; distance < kGroupSize; distance *= 2) {
    if (self >= distance) own = combine(partial_sums[side][self - distance], own);
    side ^= 1;
    partial_sums[side][self] = own;
    barrier();
  }
  total = partial_sums[side][kGroupSize - 1];
  return self == 0 ? uvec4(0) : partial_sums[side][self - 1];
}

uint slot_start() { return scan.batches[gl_WorkGroupID.y].slot * scan.slot_size; }
uint first_entry() { return scan.batches[gl_WorkGroupID.y].slot * scan.entries_per_slot; }

SlotHeader read_header() {
  uvec4 bounds = ring[slot_start() / 16];
  uvec4 format = ring[slot_start() / 16 + 1];
  return SlotHeader(bounds.x, bounds.y, bounds.z, bounds.w, format.x, format.y, format.z);
}

// Bit i: whether byte i of the word equals `wanted`. The product gathers the four top bits.
uint matches(uint word, uint wanted) {
  uint difference = word ^ wanted * 0x01010101u;
  uint is_zero = ~((difference & 0x7f7f7f7fu) + 0x7f7f7f7fu | difference) & 0x80808080u;
  return is_zero * 0x00204081u >> 28;
}

uint matches(uvec4 words, uint wanted) {
  return matches(words.x, wanted) | matches(words.y, wanted) << 4 |
         matches(words.z, wanted) << 8 | matches(words.w, wanted) << 12;
}

// A bit for each of 32 bytes.
struct Borders {
  uint line_ends;
  uint record_ends;
  uint after_cr;
  uint refused_nuls;
};

// The host puts a separator before the first line, so looking back needs no special case.
Borders find_borders(SlotHeader header, uint at) {
  if (at >= header.end || at + 32 <= header.begin) return Borders(0, 0, 0, 0);
  uint inside = ~0u << (max(header.begin, at) - at) & ~0u >> (at + 32 - min(header.end, at + 32));

  if (header.period != 0) {
    uint to_next = header.period - 1 - at % header.period;
    uint to_last = header.end - 1 - at;
    uint marks = ((to_next < 32 ? 1u << to_next : 0) | (to_last < 32 ? 1u << to_last : 0)) & inside;
    return Borders(marks, marks, 0, 0);
  }
  if (header.marks != 0) {
    uint word = (slot_start() + header.marks) / 4 + at / 32;
    uint marks = ring[word / 4][word % 4] & inside;
    return Borders(marks, marks, 0, 0);
  }

  uint quad = (slot_start() + scan.bytes_offset + at) / 16;
  uvec4 low = ring[quad];
  uvec4 high = ring[quad + 1];
  uint previous = ring[quad - 1].w;

  uint separators = matches(low, header.separator) | matches(high, header.separator) << 16;
  uint earlier_separators = matches(previous, header.separator);
  uint after_cr = 0;
  if ((header.flags & kDropsCr) != 0) {
    after_cr = matches(low, 13) << 1 | matches(high, 13) << 17 | matches(previous, 13) >> 3;
  }
  uint blank = separators << 1 | earlier_separators >> 3 |
               after_cr & (separators << 2 | earlier_separators >> 2);

  uint nuls = (header.flags & kRefusesNul) != 0 ? matches(low, 0) | matches(high, 0) << 16 : 0;

  uint line_ends = separators & inside;
  return Borders(line_ends, (header.flags & kKeepsEmpty) != 0 ? line_ends : line_ends & ~blank,
                 line_ends & after_cr, nuls & inside);
}

uvec4 tally(Borders borders, uint at) {
  return uvec4(bitCount(borders.record_ends), bitCount(borders.line_ends),
               bitCount(borders.after_cr),
               borders.line_ends == 0 ? 0 : at + findMSB(borders.line_ends) + 1);
}

uint own_bytes() { return gl_GlobalInvocationID.x * kBytesPerInvocation; }
