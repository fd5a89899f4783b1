#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

#include "hash/digest.hpp"

namespace vkmr {

/// Leaves to look for among very many others, each with a number from 0 to size() - 1.
class LeafSet {
 public:
  /// Repeats count once.
  explicit LeafSet(std::vector<Digest> leaves) : sorted_(std::move(leaves)) {
    std::sort(sorted_.begin(), sorted_.end());
    sorted_.erase(std::unique(sorted_.begin(), sorted_.end()), sorted_.end());
    filter_.resize(std::bit_ceil(kBitsPerLeaf * (sorted_.size() + 16)));
    for (const Digest& leaf : sorted_) filter_[bit_of(leaf)] = true;
  }

  [[nodiscard]] std::size_t size() const { return sorted_.size(); }
  [[nodiscard]] const Digest& operator[](std::size_t number) const { return sorted_[number]; }

  [[nodiscard]] std::optional<std::size_t> find(const Digest& leaf) const {
    if (!filter_[bit_of(leaf)]) return std::nullopt;
    const auto found = std::lower_bound(sorted_.begin(), sorted_.end(), leaf);
    if (found == sorted_.end() || *found != leaf) return std::nullopt;
    return static_cast<std::size_t>(found - sorted_.begin());
  }

 private:
  /// So that few other leaves get as far as the search.
  static constexpr std::size_t kBitsPerLeaf = 32;

  /// From both ends, since a block's hash has zeros at one.
  [[nodiscard]] std::size_t bit_of(const Digest& leaf) const {
    return (load_big_endian(leaf.data()) ^ load_big_endian(&leaf[leaf.size() - 4])) &
           (filter_.size() - 1);
  }

  std::vector<Digest> sorted_;
  std::vector<bool> filter_;
};

}  // namespace vkmr
