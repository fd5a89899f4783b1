// Sizes and structures that the host and the shaders share. Valid as C++ and as GLSL.
// The includer provides `uint`.
#ifndef VKMR_SHADER_LAYOUT_H
#define VKMR_SHADER_LAYOUT_H

// The most that every device allows.
const uint kGroupSize = 128;

// The scan gives each workgroup a tile of bytes.
const uint kBytesPerInvocation = 64;
const uint kTileSize = kGroupSize * kBytesPerInvocation;

// As many as fit the 128 bytes of push constants that every device has.
const uint kMaxScanBatches = 12;

// The host hashes longer lines. One of them would keep a whole dispatch waiting, and a very long
// one would trip a watchdog or lavapipe's limit on loops.
const uint kMaxDeviceLine = 16384;

// The most records that an invocation of the map takes.
const uint kMaxMapRounds = 4;

// As the size of a record: the bytes there are its leaf.
const uint kReadyLeaf = 0xffffffffu;

const uint kRingBinding = 0;
const uint kTilesBinding = 1;
const uint kSliceBinding = 2;
const uint kSumsBinding = 3;

// A slot of the ring holds one batch:
//   header | last leaf | leaves of long lines | margin | bytes | margin | marks
// The long line that starts at byte n has leaf n / kMaxDeviceLine, which no other can share.
const uint kLastLeafOffset = 32;
const uint kLongLeavesOffset = 64;

struct SlotHeader {
  // The lines, counted from the start of the bytes.
  uint begin;
  uint end;
  // If not 0: where in the slot a bitmap lies that marks the ends of records.
  uint marks;
  uint has_last_leaf;

  uint separator;
  uint flags;
  // If not 0: the size of every record but the last, which needs no bitmap. It is at least 32.
  uint period;
};

const uint kDropsCr = 1;
const uint kKeepsEmpty = 2;
// A marked byte is the last of its record, not the one after it.
const uint kMarksLastByte = 4;
const uint kHoldsLeaves = 8;
const uint kRefusesNul = 16;

// Shaders handle it as a uvec4.
struct TileEntry {
  uint records;
  uint lines;
  uint dropped_crs;
  // Where the line after the last one starts, or 0 if no line ends here, or kFoundNul.
  uint next_line;
};

// Sums keep the largest next_line, and this is larger than any position. It is not all ones, which
// a failing device is apt to write.
const uint kFoundNul = 0xf00dfaceu;

struct ScanBatch {
  uint slot;
  // Where in the slice its first record goes; wrapped below 0 if that went into an earlier one.
  uint first;
};

// Workgroup (x, y) takes tile x of batch y.
struct ScanParameters {
  uint slot_size;
  uint bytes_offset;
  // Each slot has this many entries in the tile table. The last holds the sums of its batch.
  uint entries_per_slot;
  uint slice_width;
  ScanBatch batches[kMaxScanBatches];
};

struct MapParameters {
  uint first;
  uint end;
  uint rounds;
};

// One pass climbs 1 + spread + fold levels. Positions count nodes from the start of the slice.
struct ReduceParameters {
  uint source;
  uint target;
  uint outputs;
  // 1 for a level on which lanes trade nodes so that all stay busy. Then nothing folds.
  uint spread;
  // Levels on which half the lanes drop out each time.
  uint fold;
  // How many neighbouring lanes are known to share a subgroup.
  uint cluster;
  // Set to 1 if two siblings are equal.
  uint equal_flag;
};

struct CeilingParameters {
  uint compressions;
  uint nodes;
  // How many pieces of 16 bytes each invocation reads from the ring.
  uint reads;
};

#endif
