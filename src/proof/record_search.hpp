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
#include "proof/leaf_set.hpp"
#include "proof/path_walker.hpp"
#include "proof/prover.hpp"
#include "store/spool.hpp"

namespace vkmr {

/// Enough for 58,000 pairs.
inline constexpr std::size_t kSearchMemoryPerLevel = 4 * kMiB;

struct SoughtLeaves {
  /// Each must be in the tree. Their proofs come in this order, and those of one leaf by index.
  std::vector<Digest> leaves;
  /// All proofs come by index instead, each once.
  bool by_index = false;
  /// These get no proof. A failed search tells which of them it saw.
  std::vector<Digest> alternatives;
};

class AbsentRecordError : public InputError {
 public:
  AbsentRecordError(std::uint64_t records, std::vector<std::size_t> not_found,
                    std::vector<std::size_t> seen)
      : InputError("the record is not among the {} read", counted(records, "record")),
        absent(std::move(not_found)),
        alternatives_seen(std::move(seen)) {}

  /// Positions in SoughtLeaves, ascending: of the absent leaves, and of the alternatives that are
  /// there.
  std::vector<std::size_t> absent;
  std::vector<std::size_t> alternatives_seen;
};

/// Proves every leaf after `start` that is sought. It keeps the pairs above those leaves; what
/// exceeds `memory_per_level` goes to temporary files.
class RecordSearch final : public Prover, private NodeStore {
 public:
  RecordSearch(const CompactRange& start, const SoughtLeaves& sought,
               std::size_t memory_per_level = kSearchMemoryPerLevel);

  void on_level(NodeId first, std::span<const Digest> leaves) override;
  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t begin,
                                                   std::uint64_t end) const override;
  void on_pairs(NodeId first, std::span<const Digest> nodes) override;

  /// Throws AbsentRecordError.
  std::uint64_t count(const CompactRange& tree) override;
  ProofCursor cursor(const CompactRange& tree) override;

 private:
  struct Match {
    std::uint64_t index;
    /// In leaves_.
    std::uint64_t number;
  };

  /// A node above a match. It is entered with the match, and gets its children later.
  struct Parent {
    std::uint64_t index;
    Pair children;
  };

  void add_match(const Match& match) VKMR_REQUIRES(mutex_);
  void forget_from(std::uint64_t index) VKMR_REQUIRES(mutex_);
  void check_all_found(std::uint64_t records) const VKMR_REQUIRES(mutex_);
  std::vector<Match> in_sought_order() const VKMR_REQUIRES(mutex_);
  void load_for_any_order() VKMR_REQUIRES(mutex_);
  Match match_at(std::uint64_t position);
  Digest node(NodeId id) override;

  CompactRange start_;
  /// With the alternatives. The next two have numbers in it.
  LeafSet leaves_;
  std::vector<std::size_t> sought_;
  std::vector<std::size_t> alternatives_;
  std::vector<bool> is_sought_;
  bool by_index_;

  mutable Mutex mutex_;
  std::uint64_t next_leaf_ VKMR_GUARDED_BY(mutex_);
  /// The index at which each of leaves_ first stands, or kMaxLeaves.
  std::vector<std::uint64_t> first_seen_ VKMR_GUARDED_BY(mutex_);
  mutable SortedSpool<Match> matches_ VKMR_GUARDED_BY(mutex_);
  /// By the level of their children.
  std::vector<SortedSpool<Parent>> parents_ VKMR_GUARDED_BY(mutex_);

  // Unless the proofs come by index, the spools would be read all over. These then take their
  // place.
  std::vector<Match> reordered_;
  std::optional<PathCapture> in_memory_;
};

}  // namespace vkmr
