#pragma once

#include "proof/proof.hpp"

namespace vkmr {

/// What OpenZeppelin's multiProofVerify takes, for some rows.
struct Multiproof {
  /// In the order in which their leaves must be given.
  std::vector<std::uint64_t> rows;
  std::vector<Digest> hashes;
  std::vector<bool> flags;
};

/// Every node of a tree that cannot be built as its leaves arrive. A row is a record's place in the
/// input, and a position that of its leaf in the tree. Safe from several threads.
class HeldTree {
 public:
  /// There must be a leaf for each row, and a row. `positions` has each row's once.
  HeldTree(const Scheme& scheme, std::span<const Digest> leaves,
           std::vector<std::uint64_t> positions);

  [[nodiscard]] const Scheme& scheme() const { return scheme_; }
  [[nodiscard]] std::uint64_t size() const { return positions_.size(); }
  [[nodiscard]] const Digest& root() const { return is_array() ? nodes_.front() : nodes_.back(); }

  /// In an array, as OpenZeppelin has them.
  [[nodiscard]] std::span<const Digest> nodes() const { return nodes_; }
  /// Where the row's leaf is among those.
  [[nodiscard]] std::size_t slot_of(std::uint64_t row) const;

  void prove(std::uint64_t row, InclusionProof& proof) const;
  /// Only for an array, and for rows without repeats.
  [[nodiscard]] Multiproof prove_together(std::vector<std::uint64_t> rows) const;

 private:
  [[nodiscard]] bool is_array() const { return scheme_.shape == Shape::array; }
  void hash_array();
  void hash_levels();

  const Scheme& scheme_;
  std::vector<std::uint64_t> positions_;
  /// Unless it is an array, one level after another, from the leaves up.
  std::vector<Digest> nodes_;
};

/// Each row's position. Equal leaves keep their order.
std::vector<std::uint64_t> positions_of(std::span<const Digest> leaves, bool sorts);

}  // namespace vkmr
