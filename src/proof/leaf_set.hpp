#pragma once

#include <bit>
#include <optional>
#include <vector>

#include <cstdint>
#include "hash/digest.hpp"

namespace vkmr {

/// Leaves to look for among very many others, each with a number from 0 to size() - 1.
class LeafSet {
 public:
  explicit LeafSet(std::size_t most_leaves) : slots_(std::bit_ceil(4 * most_leaves + 256), kFree) {}

  [[nodiscard]] std::size_t size() const { return leaves_.size(); }
  [[nodiscard]] const Digest& operator[](std::size_t number) const { return leaves_[number]; }

  /// Returns the leaf's number. A leaf that is added again keeps its number.
  std::size_t add(const Digest& leaf) {
    std::uint32_t& number = slots_[slot_of(leaf)];
    if (number != kFree) return number;
    number = static_cast<std::uint32_t>(leaves_.size());
    leaves_.push_back(leaf);
    return number;
  }

  [[nodiscard]] std::optional<std::size_t> find(const Digest& leaf) const {
    const std::uint32_t number = slots_[slot_of(leaf)];
    return number != kFree ? std::optional<std::size_t>(number) : std::nullopt;
  }

 private:
  static constexpr std::uint32_t kFree = UINT32_MAX;

  /// The slot that has the leaf, or the free slot where it belongs.
  [[nodiscard]] std::size_t slot_of(const Digest& leaf) const {
    auto slot = static_cast<std::size_t>(fingerprint(leaf));
    while (true) {
      slot &= slots_.size() - 1;
      if (slots_[slot] == kFree || leaves_[slots_[slot]] == leaf) return slot;
      ++slot;
    }
  }

  std::vector<Digest> leaves_;
  std::vector<std::uint32_t> slots_;
};

}  // namespace vkmr
