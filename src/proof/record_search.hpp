#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/mutex.hpp"
#include "proof/path_walker.hpp"
#include "proof/prover.hpp"
#include "store/spool.hpp"

namespace vkmr {

/// Enough for 58,000 pairs.
inline constexpr std::size_t kSearchMemoryPerLevel = 4 * kMiB;

/// Proves every leaf after `start` that equals `leaf`, in order. It keeps the pairs above those
/// leaves; what exceeds `memory_per_level` goes to temporary files.
class RecordSearch final : public Prover, private NodeStore {
 public:
  RecordSearch(const CompactRange& start, const Digest& leaf,
               std::size_t memory_per_level = kSearchMemoryPerLevel);

  void on_level(NodeId first, std::span<const Digest> leaves) override;
  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t begin,
                                                   std::uint64_t end) const override;
  void on_pairs(NodeId first, std::span<const Digest> nodes) override;

  std::uint64_t count(const CompactRange& tree) override;
  ProofCursor cursor(const CompactRange& tree) override;

 private:
  struct Match {
    std::uint64_t index;
  };
  /// A node above a match. It is entered with the match, and gets its children later.
  struct Parent {
    std::uint64_t index;
    Pair children;
  };

  void add_match(std::uint64_t index) VKMR_REQUIRES(mutex_);
  void forget_from(std::uint64_t index) VKMR_REQUIRES(mutex_);
  std::uint64_t match(std::uint64_t position);
  Digest node(NodeId id) override;

  std::uint64_t resumed_;
  Digest sought_;

  mutable Mutex mutex_;
  std::uint64_t next_leaf_ VKMR_GUARDED_BY(mutex_);
  /// Mutable, since reading may load a page.
  mutable SortedSpool<Match> matches_ VKMR_GUARDED_BY(mutex_);
  /// By the level of their children.
  std::vector<SortedSpool<Parent>> parents_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr
