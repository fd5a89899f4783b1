#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "spec/spec.hpp"
#include "store/tile.hpp"

namespace vkmr {

// The bytes of a saved tree. docs/formats.md defines them.

inline constexpr std::size_t kTreeHeadSize = 4 * kKiB;
/// Extending a tree changes only this much of its head: one sector, which a disk writes whole.
inline constexpr std::size_t kTreeCommitSize = 512;
/// A file with this many leaves has 4 EiB, so offsets stay far from overflow.
inline constexpr std::uint64_t kMostSavedLeaves = std::uint64_t{1} << 56;

/// What a tree's head says about the manifest that follows its tiles.
struct ManifestSeal {
  std::uint64_t size = 0;
  /// Of the files' sizes, which no root covers.
  Digest checksum{};
};

struct TreeHead {
  Spec spec;
  std::uint64_t size = 0;
  Digest root{};
  bool mutated = false;
  /// Whether the last chunk is short. Release 1.1.0 also set it for a last line without its end.
  bool ends_within_record = false;
  /// The sum of the leaves' fingerprints. It lets a search notice damage without hashing them.
  std::uint64_t leaf_sum = 0;
  /// The size of a short last chunk, or 0 if there is none or release 1.1.0 has not kept it.
  std::uint64_t short_chunk_size = 0;
  std::optional<ManifestSeal> manifest;

  [[nodiscard]] std::uint64_t file_size() const;
};

/// Returns kTreeHeadSize bytes.
std::string format_tree_head(const TreeHead& head);

/// Parses the first kTreeHeadSize bytes of a file. Throws InputError.
TreeHead parse_tree_head(std::string_view start);

/// Whether a file starts as a saved tree, even a damaged one, which must never pass as data.
bool claims_to_be_tree(std::string_view start);

/// Where a node of a kept level stands, for as long as the tree grows.
std::uint64_t offset_of_node(NodeId node);

/// Calls `visit(offset, part)` for each part of `nodes` that lies in one piece in the file. `nodes`
/// has the bytes of neighbouring nodes of a kept level, from `first` on.
template <class ByteSpan, class Visit>
void for_each_stretch(NodeId first, ByteSpan nodes, const Visit& visit) {
  while (!nodes.empty()) {
    const std::uint64_t offset = offset_of_node(first);
    std::size_t size = 0;
    while (size < nodes.size() && offset_of_node(first) == offset + size) {
      const auto in_tile = static_cast<std::size_t>(kTileWidth - first.index % kTileWidth);
      first.index += in_tile;
      size = std::min(size + in_tile * sizeof(Digest), nodes.size());
    }
    visit(offset, nodes.first(size));
    nodes = nodes.subspan(size);
  }
}

/// The size of the head and the tiles for a tree of `size` leaves.
std::uint64_t tree_file_size(std::uint64_t size);

}  // namespace vkmr
