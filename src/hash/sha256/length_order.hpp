#pragma once

#include <cstdint>
#include <span>

#include "hash/hasher.hpp"

namespace vkmr::sha256 {

/// The most records that are ordered at once: few enough to stay in the cache.
inline constexpr std::size_t kOrderedRecords = 2048;

/// Writes the indexes of the records to `order`, the longest first, since parallel lanes wait
/// for their longest message. Lengths are compared in blocks, after adding `prefix_size`: exactly
/// up to 16 blocks, and to within an eighth above. Returns the blocks of all the records.
std::uint64_t order_by_length(std::span<const Extent> records, std::size_t prefix_size,
                              std::uint32_t* order);

}  // namespace vkmr::sha256
