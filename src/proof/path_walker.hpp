#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "proof/proof.hpp"
#include "store/node_store.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {

using Pair = std::array<Digest, 2>;

/// Assembles proofs by walking down from the root. The ragged right edge comes from the tree's
/// range and the rest from a NodeStore. Every pair is hashed and held to its parent, so a wrong
/// one throws DeviceError and never reaches a proof.
///
/// A walk begins where it leaves the previous one: all proofs in order cost one hash each.
class PathWalker {
 public:
  /// `tree` begins at 0 and has leaves. Both arguments must outlive the walker.
  PathWalker(const CompactRange& tree, NodeStore& store);

  /// Valid until the next call. `index` is below the tree's size.
  const InclusionProof& prove(std::uint64_t index);
  /// Uses the path of leaf `old_size`, which is above 0 and below the tree's size.
  ConsistencyProof prove_consistency(std::uint64_t old_size);

 private:
  void walk_to(std::uint64_t index);
  void descend(unsigned level, std::uint64_t index);
  [[nodiscard]] Digest edge_node(unsigned level, std::uint64_t position) const;

  const CompactRange& tree_;
  NodeStore& store_;
  unsigned height_;
  /// By level, for the leaf last walked to: the node above it, and that node's sibling.
  std::vector<Digest> nodes_;
  std::vector<Digest> siblings_;
  std::uint64_t equal_levels_ = 0;
  std::optional<std::uint64_t> walked_;
  InclusionProof proof_;
};

}  // namespace vkmr
