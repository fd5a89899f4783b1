#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hash/digest.hpp"

namespace vkmr {

// A Bitcoin block as a node's `getblock` gives it. These throw InputError.

/// A block is held in memory. Bitcoin's largest has 8 MB in hex, and about 100 MB as JSON.
inline constexpr std::size_t kMaxBlockTextSize = 256 * kMiB;

/// The bytes of a block that is binary already, or in hex, which may be wrapped, quoted or in a
/// JSON-RPC reply.
std::string block_bytes(std::string text);

struct BlockSummary {
  /// In digest order.
  std::vector<Digest> txids;
  std::optional<Digest> root;
};

/// The JSON of any verbosity above 0, by itself or in a JSON-RPC reply.
BlockSummary parse_block_json(std::string_view text);

}  // namespace vkmr
