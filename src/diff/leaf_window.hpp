#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>
#include "hash/digest.hpp"

namespace vkmr {

/// The leaves of one side of a comparison, from its current place to as far ahead as it has looked.
class LeafWindow {
 public:
  static constexpr std::size_t kBlockSize = 8192;
  /// Fills the block with the next kBlockSize leaves, or with fewer at the end. It may swap it for
  /// another.
  using Refill = std::function<void(std::vector<Digest>& block)>;

  explicit LeafWindow(Refill refill) : refill_(std::move(refill)) {}

  /// Whether the side has that leaf. If so, operator[] can give it.
  bool has(std::uint64_t index) {
    while (index >= end_ && !has_ended_) {
      refill_(spare_);
      end_ += spare_.size();
      has_ended_ = spare_.size() < kBlockSize;
      blocks_.push_back(std::exchange(spare_, {}));
    }
    return index < end_;
  }

  /// The side's size, or `limit` if that is less.
  std::uint64_t size_up_to(std::uint64_t limit) {
    return limit == 0 || has(limit - 1) ? limit : end_;
  }

  [[nodiscard]] const Digest& operator[](std::uint64_t index) const {
    return block_of(index)[index % kBlockSize];
  }

  /// Some of the leaves from `index` up to `limit`. It is empty only at the limit or the side's
  /// end.
  std::span<const Digest> from(std::uint64_t index, std::uint64_t limit) {
    if (index >= limit || !has(index)) return {};
    const auto rest = std::span(block_of(index)).subspan(index % kBlockSize);
    return rest.first(
        static_cast<std::size_t>(std::min<std::uint64_t>(rest.size(), limit - index)));
  }

  void release_before(std::uint64_t index) {
    for (; first_block_ < index / kBlockSize; ++first_block_) {
      spare_ = std::move(blocks_.front());
      blocks_.erase(blocks_.begin());
    }
  }

 private:
  [[nodiscard]] const std::vector<Digest>& block_of(std::uint64_t index) const {
    return blocks_[static_cast<std::size_t>(index / kBlockSize - first_block_)];
  }

  Refill refill_;
  std::vector<std::vector<Digest>> blocks_;
  std::vector<Digest> spare_;
  std::uint64_t first_block_ = 0;
  std::uint64_t end_ = 0;
  bool has_ended_ = false;
};

}  // namespace vkmr
