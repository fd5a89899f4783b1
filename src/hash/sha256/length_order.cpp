#include "hash/sha256/length_order.hpp"

#include <array>
#include <bit>
#include <optional>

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

/// This many padding classes have their counters side by side in one register. In memory,
/// each increment would wait for the one before.
constexpr std::size_t kPackedClasses = 5;
constexpr unsigned kCounterBits = 12;
static_assert(kOrderedRecords < 1U << kCounterBits);

std::optional<std::uint64_t> order_short_records(std::span<const Extent> records,
                                                 std::size_t prefix_size, std::uint32_t* order) {
  constexpr std::uint64_t kCounter = (1U << kCounterBits) - 1;
  std::array<std::uint8_t, kOrderedRecords> shifts;
  std::uint64_t counts = 0;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const std::size_t kind = padding_class(records[i].size() + prefix_size);
    if (kind >= kPackedClasses) return std::nullopt;
    shifts[i] = static_cast<std::uint8_t>(kCounterBits * kind);
    counts += std::uint64_t{1} << shifts[i];
  }

  std::uint64_t places = 0;
  std::uint64_t total = 0;
  for (std::size_t kind = 0; kind < kPackedClasses; ++kind) {
    total += (kind + 3) / 2 * (counts & kCounter);
    counts >>= kCounterBits;
    places += counts;
  }
  for (std::uint32_t i = 0; i < records.size(); ++i) {
    const unsigned shift = shifts[i];
    order[places >> shift & kCounter] = i;
    places += std::uint64_t{1} << shift;
  }
  return total;
}

}  // namespace

std::uint64_t order_by_length(std::span<const Extent> records, std::size_t prefix_size,
                              std::uint32_t* order) {
  if (const auto total = order_short_records(records, prefix_size, order)) return *total;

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
