#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/mutex.hpp"
#include "base/text.hpp"
#include "proof/capture.hpp"
#include "proof/leaf_matches.hpp"
#include "proof/path_walker.hpp"
#include "proof/prover.hpp"
#include "store/spool.hpp"

namespace vkmr {

/// Enough for 58,000 pairs.
inline constexpr std::size_t kSearchMemoryPerLevel = 4 * kMiB;

/// Selects every leaf after `start` that is sought. It keeps the pairs above those leaves; what
/// exceeds `memory_per_level` goes to temporary files.
class RecordSearch final : public Capture, public NodeStore {
 public:
  RecordSearch(const CompactRange& start, const SoughtLeaves& sought,
               std::size_t memory_per_level = kSearchMemoryPerLevel);

  void on_level(NodeId first, std::span<const Digest> leaves) override;
  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t begin,
                                                   std::uint64_t end) const override;
  void on_pairs(NodeId first, std::span<const Digest> nodes) override;

  Selection& selection() override { return selection_; }
  std::shared_ptr<NodeStore> nodes() override;

 private:
  /// A node above a match. It is entered with the match, and gets its children later.
  struct Parent {
    std::uint64_t index;
    Pair children;
  };

  void add_parents(std::uint64_t index) VKMR_REQUIRES(mutex_);
  void forget_from(std::uint64_t index) VKMR_REQUIRES(mutex_);
  void load_for_any_order() VKMR_REQUIRES(mutex_);

  Digest node(NodeId id) override;

  CompactRange start_;

  mutable Mutex mutex_;
  std::uint64_t next_leaf_ VKMR_GUARDED_BY(mutex_);
  Selection selection_;
  /// Those of the selection. Only its find() is called without the lock.
  LeafMatches& matches_;
  /// By the level of their children.
  std::vector<SortedSpool<Parent>> parents_ VKMR_GUARDED_BY(mutex_);

  /// Unless the proofs come by index, those spools would be read all over. This then takes their
  /// place.
  std::optional<PathCapture> in_memory_;
};

}  // namespace vkmr
