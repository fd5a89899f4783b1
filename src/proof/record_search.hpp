#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "proof/path_walker.hpp"
#include "proof/prover.hpp"
#include "proof/spool.hpp"

namespace vkmr {

/// Enough for 58,000 pairs.
inline constexpr std::size_t kSearchMemoryPerLevel = 4 * kMiB;

/// Proves every leaf after `start` that equals `leaf`, in order. It keeps the pairs above those
/// leaves; what exceeds `memory_per_level` goes to temporary files.
class RecordSearch final : public Prover, private PairSource {
 public:
  RecordSearch(const CompactRange& start, const Digest& leaf,
               std::size_t memory_per_level = kSearchMemoryPerLevel);

  [[nodiscard]] bool wants_leaves() const override { return true; }
  void on_leaves(std::uint64_t first, std::span<const Digest> leaves) override;
  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t begin,
                                                   std::uint64_t end) const override;
  void on_pairs(unsigned level, std::uint64_t first, std::span<const Digest> nodes) override;

  void prove(const CompactRange& tree, const ProofSink& sink) override;

 private:
  struct Match {
    std::uint64_t index;
  };
  /// A node above a match. It is entered with the match, and gets its children later.
  struct Parent {
    std::uint64_t index;
    Pair children;
  };

  void add_match(std::uint64_t index);
  void forget_from(std::uint64_t index);
  Pair children(unsigned level, std::uint64_t parent) override;

  std::uint64_t resumed_;
  Digest sought_;

  mutable std::mutex mutex_;
  std::uint64_t next_leaf_;
  /// Reading may load a page.
  mutable SortedSpool<Match> matches_;
  /// By the level of their children.
  std::vector<SortedSpool<Parent>> parents_;
};

}  // namespace vkmr
