#pragma once

#include <array>
#include <bit>
#include <optional>
#include <string_view>

#include "hash/hasher.hpp"
#include "tree/odd_node.hpp"

namespace vkmr {

/// A kind of tree: one row of the table in schemes/. There is one object for each, so schemes are
/// compared by address.
struct Scheme {
  /// As users and stored files write it. Its shaders come from shaders/schemes/NAME.glsl.
  std::string_view name;
  const HashMethod& hashes;
  OddNodeRule odd_node;
  /// Nothing if a tree needs at least one leaf.
  std::optional<Digest> empty_root;
  /// How its shaders turn a digest's bytes into 32-bit words.
  std::endian shader_word_order;
  /// In hex, for each of bench::Workload::kCounts, from another implementation.
  std::array<std::string_view, 5> benchmark_roots;

  [[nodiscard]] const Hasher& hasher() const { return hashes.fastest(); }
  [[nodiscard]] Digest leaf(Bytes record) const { return hasher().leaf(record); }
  [[nodiscard]] Digest node(const Digest& left, const Digest& right) const {
    return hasher().node(left, right);
  }
  /// The node one level above the last of a level of odd width.
  [[nodiscard]] Digest parent_of_odd(const Digest& odd) const {
    return odd_node.parent(odd, hasher());
  }

  bool operator==(const Scheme& other) const { return this == &other; }
};

}  // namespace vkmr
