#include "hash/sha256/length_order.hpp"

#include <array>
#include <bit>

#include "hash/sha256/constants.hpp"

namespace vkmr::sha256 {
namespace {

/// A block count as a floating-point number of one byte.
constexpr std::uint8_t length_class(std::size_t blocks) {
  if (blocks < 16) [[likely]]
    return static_cast<std::uint8_t>(blocks);
  const auto exponent = static_cast<std::size_t>(std::bit_width(blocks / 16));
  return static_cast<std::uint8_t>(8 * exponent + (blocks >> exponent));
}

/// The longest extent is just short of 2^26 blocks, and its padding adds one.
constexpr std::size_t kClasses = length_class((1U << 26) + 1) + 1U;

}  // namespace

std::uint64_t order_by_length(std::span<const Extent> records, std::size_t prefix_size,
                              std::uint32_t* order) {
  std::array<std::uint8_t, kOrderedRecords> classes;
  std::array<std::uint32_t, kClasses> places{};
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const std::size_t blocks = padded_blocks(records[i].size() + prefix_size);
    total += blocks;
    classes[i] = length_class(blocks);
    ++places[classes[i]];
  }
  auto next = static_cast<std::uint32_t>(records.size());
  for (std::uint32_t& place : places) {
    next -= place;
    place = next;
  }
  for (std::uint32_t i = 0; i < records.size(); ++i) order[places[classes[i]]++] = i;
  return total;
}

}  // namespace vkmr::sha256
