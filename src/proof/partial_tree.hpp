#pragma once

#include <cstdint>
#include <vector>

#include "proof/proof.hpp"

namespace vkmr {

/// One proof for several leaves of a tree whose odd nodes pair with themselves (BIP 37). The tree
/// is visited depth first. Each node has a flag, set if a proved leaf lies at or below it; a leaf,
/// or a node whose flag is clear, gives its hash and is not entered.
struct PartialTree {
  const Scheme* scheme = nullptr;
  std::uint64_t size = 0;
  std::vector<Digest> hashes;
  /// May go on with clear flags to a whole number of bytes.
  std::vector<bool> flags;
  Digest root{};
};

/// Joins the inclusion proofs of one tree, which arrive in ascending order of index.
class PartialTreeBuilder {
 public:
  void add(const InclusionProof& proof);
  [[nodiscard]] std::size_t hash_count() const { return tree_.hashes.size(); }
  /// Throws InputError if there was no proof.
  PartialTree finish() &&;

 private:
  void add_unproved(const Digest& node);
  /// Visits what lies to the right of the last leaf, under its ancestor on level `top`.
  void leave_subtree(unsigned top);

  PartialTree tree_;
  InclusionProof last_;
};

struct ProvedLeaves {
  std::vector<std::uint64_t> indexes;
  std::vector<Digest> leaves;
  Digest root{};
};

/// The leaves that the tree flags, and the root that they lead to. Throws MismatchError if hashes
/// or flags are missing or left over, or if two real siblings are equal.
ProvedLeaves evaluate(const PartialTree& tree);

}  // namespace vkmr
