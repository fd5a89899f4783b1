#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hash/digest.hpp"
#include "input/bytes/byte_source.hpp"

namespace vkmr {

// A Bitcoin block as a node's `getblock` gives it. These throw InputError.

/// A raw block is held in memory. Bitcoin's largest has 8 MB in hex.
inline constexpr std::size_t kMaxBlockTextSize = 256 * kMiB;

/// The bytes of a block that is binary already, or in hex, which may be wrapped, quoted or in a
/// JSON-RPC reply.
std::string block_bytes(std::string text);

struct BlockSummary {
  /// The txids are in digest order, not as they are displayed.
  std::vector<Digest> txids;
  std::optional<Digest> root;
};

/// Reads the JSON of any verbosity above 0, by itself or in a JSON-RPC reply.
BlockSummary read_block_summary(ByteSource& source);

}  // namespace vkmr
