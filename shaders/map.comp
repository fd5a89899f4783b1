#version 450
#extension GL_GOOGLE_include_directive : require

// Replaces each record's start and size in the slice by its leaf.
//
// The lanes of a subgroup all wait for the longest record among them, so a workgroup first sorts
// its records by their number of blocks.

#include "hash.glsl"

layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Push { MapParameters map; };
layout(binding = kSliceBinding) buffer Slice { uvec4 slice[]; };

const uint kClasses = 32;

shared uint class_sizes[kClasses];
// Start, size and position in the slice.
shared uvec4 sorted[kMaxMapRounds * kGroupSize];

uint class_of(uint size) {
  if (size == kReadyLeaf) return 0;
  uint blocks = block_count(size);
  return min(blocks, 15 + blocks / 16);
}

void main() {
  PREPARE_HASHING();
  uint self = gl_LocalInvocationIndex;
  uint first = map.first + gl_WorkGroupID.x * map.rounds * kGroupSize;
  uint count = min(map.rounds * kGroupSize, map.end - first);
  if (self < kClasses) class_sizes[self] = 0;
  barrier();

  // In w: its rank within its class.
  uvec4 own[kMaxMapRounds];
  for (uint round = 0; round < kMaxMapRounds; ++round) {
    uint i = round * kGroupSize + self;
    if (i < count) {
      uvec2 record = slice[2 * (first + i)].xy;
      own[round] = uvec4(record, first + i, atomicAdd(class_sizes[class_of(record.y)], 1));
    }
  }
  barrier();
  for (uint round = 0; round < kMaxMapRounds; ++round) {
    if (round * kGroupSize + self < count) {
      uint rank = own[round].w;
      for (uint below = class_of(own[round].y); below > 0; --below) rank += class_sizes[below - 1];
      sorted[rank] = own[round];
    }
  }
  barrier();

#ifdef ROLLED
  // In the loop that hashes, these copies would spill.
  for (uint i = self; i < count; i += kGroupSize) {
    uvec4 record = sorted[i];
    if (record.y != kReadyLeaf) continue;
    slice[2 * record.z] = as_words(ring[record.x / 16]);
    slice[2 * record.z + 1] = as_words(ring[record.x / 16 + 1]);
  }
#endif
  // The longest go first, and the lanes that get those then get the shortest of each round.
  for (uint round = 0; round < map.rounds; ++round) {
    uint from_end = round * kGroupSize + (round == 0 ? self : kGroupSize - 1 - self);
    if (from_end >= count) continue;
    uvec4 record = sorted[count - 1 - from_end];
    Hash leaf;
    if (record.y == kReadyLeaf) {
#ifdef ROLLED
      continue;
#else
      leaf = Hash(as_words(ring[record.x / 16]), as_words(ring[record.x / 16 + 1]));
#endif
    } else {
      leaf = hash_leaf(record.x, record.y);
    }
    slice[2 * record.z] = leaf.high;
    slice[2 * record.z + 1] = leaf.low;
  }
}
