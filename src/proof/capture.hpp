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
class PathCapture final : public Capture, public NodeStore {
 public:
  /// Selects these indexes, in the order given. Throws InputError for one inside `start`.
  PathCapture(const CompactRange& start, std::vector<std::uint64_t> indexes);

  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t begin,
                                                   std::uint64_t end) const override;
  void on_pairs(NodeId first, std::span<const Digest> nodes) override;

  Digest node(NodeId id) override;
  Selection& selection() override { return selection_; }
  std::shared_ptr<NodeStore> nodes() override { return {std::shared_ptr<void>(), this}; }

 private:
  struct Level {
    /// Of the parents, ascending. Paths that meet share the pairs from there up.
    std::vector<std::uint64_t> indexes;
    /// Each is set by the one thread that has computed it.
    std::vector<std::optional<Pair>> children;
  };

  /// Ascending.
  std::vector<std::uint64_t> watched_;
  Selection selection_;
  /// By the level of the children.
  std::vector<Level> levels_;
};

/// Keeps what proves that the finished tree begins with the tree of `old_size` leaves.
/// Throws InputError if the scheme has no such proofs, or `start` goes past `old_size`.
std::unique_ptr<Capture> capture_for_consistency(const CompactRange& start, std::uint64_t old_size);

}  // namespace vkmr
