#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "proof/path_walker.hpp"
#include "proof/prover.hpp"
#include "store/node_store.hpp"

namespace vkmr {

/// Keeps the pairs above some leaves and nothing else, in O(leaves x log n) memory.
class PathCapture final : public Prover, public NodeStore {
 public:
  /// Proves these indexes, in the order given. Throws InputError for one inside `start`.
  PathCapture(const CompactRange& start, std::vector<std::uint64_t> indexes);

  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t begin,
                                                   std::uint64_t end) const override;
  void on_pairs(NodeId first, std::span<const Digest> nodes) override;

  Digest node(NodeId id) override;
  std::uint64_t count(const CompactRange& tree) override;
  ProofCursor cursor(const CompactRange& tree) override;

 private:
  struct Level {
    /// Of the parents, ascending. Paths that meet share the pairs from there up.
    std::vector<std::uint64_t> indexes;
    /// Each is set by the one thread that has computed it.
    std::vector<std::optional<Pair>> children;
  };

  std::vector<std::uint64_t> requested_;
  /// Ascending.
  std::vector<std::uint64_t> watched_;
  /// By the level of the children.
  std::vector<Level> levels_;
};

/// Keeps what proves that the finished tree begins with the tree of `old_size` leaves.
class ConsistencyCapture {
 public:
  /// Throws InputError if the scheme has no such proofs, or `start` goes past `old_size`.
  ConsistencyCapture(const CompactRange& start, std::uint64_t old_size);

  LevelSink& sink() { return capture_; }
  /// Throws InputError if the tree is smaller than the old one.
  ConsistencyProof prove(const CompactRange& tree);

 private:
  std::uint64_t old_size_;
  PathCapture capture_;
};

}  // namespace vkmr
