#pragma once

#include <functional>

#include "hash/digest.hpp"

namespace vkmr {

/// Gets neighbouring leaves, and the index of the first.
using LeafTaker = std::function<void(std::uint64_t first, std::span<const Digest>)>;
/// Fills the span with the leaves from `first` on, which is the start of a tile.
using LeafReader = std::function<void(std::uint64_t first, std::span<Digest>)>;

/// Reads `size` leaves on up to `threads`, and gives `take` the first `count` of them in order.
void read_leaves_in_order(std::uint64_t size, unsigned threads, const LeafReader& read,
                          std::uint64_t count, const LeafTaker& take);

}  // namespace vkmr
