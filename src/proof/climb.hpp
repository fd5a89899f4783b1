#pragma once

#include <cstdint>
#include <span>

#include "hash/hasher.hpp"

namespace vkmr {

/// The way from a leaf to the root. Bit i of each mask is about step i of the path.
struct Climb {
  /// The leaf, and after the climb the root that the path leads to.
  Digest node{};
  std::span<const Digest> path;
  /// The steps whose sibling stands on the left.
  std::uint64_t left_siblings = 0;
  /// The climb sets this to the steps whose sibling equals the node.
  std::uint64_t equal_siblings = 0;
};

/// Takes all climbs up one step at a time, so that their hashes fill the hasher's lanes.
void climb_together(std::span<Climb> climbs, const Hasher& hasher);

}  // namespace vkmr
