#pragma once

#include <bit>
#include <cstdint>

namespace vkmr {

/// The most leaves that a tree can have. Indexes then fit the signed integers of other tools.
inline constexpr std::uint64_t kMaxLeaves = (std::uint64_t{1} << 63) - 1;

/// The root of the perfect subtree over leaves [index << level, (index + 1) << level).
struct NodeId {
  unsigned level = 0;
  std::uint64_t index = 0;
};

/// The level of the root in a tree of `size` leaves, for a size above 0.
constexpr unsigned tree_height(std::uint64_t size) {
  return static_cast<unsigned>(64 - std::countl_zero(size - 1));
}

/// Whether the node on `level` above leaf `index` is a right child.
constexpr bool is_right_child(std::uint64_t index, unsigned level) {
  return (index >> level) % 2 == 1;
}

/// Whether that node has a real sibling in a tree of `size` leaves.
constexpr bool has_sibling(std::uint64_t index, unsigned level, std::uint64_t size) {
  return ((index >> level) ^ 1) <= (size - 1) >> level;
}

}  // namespace vkmr
