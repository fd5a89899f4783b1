#pragma once

#include "input/rows/row_totals.hpp"
#include "proof/verifier.hpp"

namespace vkmr {

/// The claims of a file that have held. In constant memory, it finds whether they are each of the
/// tree's leaves exactly once.
///
/// Give a leaf at depth d the weight 2^-d. The leaves are all there once just if their weights add
/// up to 1, and the two children of every node have equal weights below them. The differences are
/// summed modulo a prime, each times a number that a secret key makes of the node.
class ClaimList {
 public:
  explicit ClaimList(const Spec& spec);

  void add(const SortedPairProof& proof, const Proved& proved);

  /// Throws MismatchError if the claims contradict the file's total or the tree's trusted size, or
  /// if one would hide another under the same address.
  void check(std::optional<std::uint64_t> size);

  [[nodiscard]] const RowTotals& totals() const { return totals_; }
  [[nodiscard]] bool is_complete() const { return weight_ == 1 && imbalance_ == 0; }

 private:
  const Scheme* scheme_;
  std::uint64_t key_;
  std::uint64_t count_ = 0;
  RowTotals totals_;
  std::optional<WideInteger> stated_total_;
  std::uint64_t weight_ = 0;
  std::uint64_t imbalance_ = 0;
  /// Fingerprints of the first addresses.
  std::vector<std::uint64_t> addresses_;
};

}  // namespace vkmr
