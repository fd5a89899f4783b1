#pragma once

#include <string>
#include <vector>

#include "input/bytes/byte_stream.hpp"

namespace vkmr {

/// The transactions of one block, or their txids, as RecordSource takes them.
struct BlockRecords {
  std::string bytes;
  std::vector<std::size_t> sizes;
  /// Whether the block commits to witnesses that it does not hold.
  bool is_stripped = false;
};

// These read the rest of the stream. They throw MismatchError unless the transactions are those
// that the block commits to.

BlockRecords read_raw_block(ByteStream& stream);
BlockRecords read_block_json(ByteStream& stream);

}  // namespace vkmr
