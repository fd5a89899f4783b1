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
  /// `leaves` and `positions` have an entry for each row, and there is at least one row. No two
  /// rows may have the same position.
  HeldTree(const Scheme& scheme, std::span<const Digest> leaves,
           std::vector<std::uint64_t> positions);

  [[nodiscard]] const Scheme& scheme() const { return scheme_; }
  [[nodiscard]] std::uint64_t size() const { return positions_.size(); }
  [[nodiscard]] const Digest& root() const { return is_array() ? nodes_.front() : nodes_.back(); }

  /// For the array shape, these are in the order of OpenZeppelin's dumps.
  [[nodiscard]] std::span<const Digest> nodes() const { return nodes_; }
  /// Where the row's leaf is in nodes().
  [[nodiscard]] std::size_t slot_of(std::uint64_t row) const;

  void prove(std::uint64_t row, InclusionProof& proof) const;
  /// The tree must have the array shape, and no row may be given twice.
  [[nodiscard]] Multiproof prove_together(std::vector<std::uint64_t> rows) const;

 private:
  [[nodiscard]] bool is_array() const { return scheme_.shape == Shape::array; }
  void hash_array();
  void hash_levels();

  const Scheme& scheme_;
  std::vector<std::uint64_t> positions_;
  /// In the shape of levels, these are one level after another, from the leaves up.
  std::vector<Digest> nodes_;
};

/// Each row's position. Equal leaves keep their order.
std::vector<std::uint64_t> positions_of(std::span<const Digest> leaves, bool sorts);

}  // namespace vkmr
