#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include "base/bytes.hpp"
#include "hash/digest.hpp"
#include "spec/spec.hpp"
#include "tree/scheme.hpp"
#include "tree/shape.hpp"

namespace vkmr {

// The bytes of a saved tree. docs/trees.md defines them.

inline constexpr std::size_t kTreeHeadSize = 4 * kKiB;
/// Extending a tree changes only this much of its head: one sector, which a disk writes whole.
inline constexpr std::size_t kTreeCommitSize = 512;
/// Their file has 4 EiB, and offsets stay far from overflow.
inline constexpr std::uint64_t kMostSavedLeaves = std::uint64_t{1} << 56;

struct TreeHead {
  Spec spec;
  std::uint64_t size = 0;
  Digest root{};
  bool mutated = false;
  /// Whether the last chunk is short. Release 1.1.0 also set it for a last line without its end.
  bool ends_within_record = false;
  /// Of the leaves' fingerprints. It lets a search notice damage without hashing them.
  std::uint64_t leaf_sum = 0;
};

/// kTreeHeadSize bytes.
std::string format_tree_head(const TreeHead& head);

/// From the first kTreeHeadSize bytes of a file. Throws InputError.
TreeHead parse_tree_head(std::string_view start);

/// Whether those bytes are of a saved tree, even a damaged one, which must never pass as data.
bool claims_to_be_tree(std::string_view start);

/// Where a node of a kept level stands, for as long as the tree grows.
std::uint64_t offset_of_node(NodeId node);

/// How many nodes of a level, from `first` on and at most `most`, have nothing between them.
std::size_t neighbours_in_file(NodeId first, std::size_t most);

/// The bytes of a tree of `size` leaves.
std::uint64_t tree_file_size(std::uint64_t size);

}  // namespace vkmr
