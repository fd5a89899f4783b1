#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>
#include "diff/leaf_queue.hpp"
#include "hash/digest.hpp"

namespace vkmr {

/// A place on each side of a comparison.
struct IndexPair {
  std::uint64_t in_old = 0;
  std::uint64_t in_new = 0;

  bool operator==(const IndexPair&) const = default;
};

/// Finds anchors: places from which both sides are equal again.
///
/// One equal record may be chance, and so may any number of copies of it. So an anchor is measured
/// in runs, where a run is a record with all its copies that directly follow it.
class AnchorSearch {
 public:
  static constexpr std::size_t kMostRuns = 32;

  /// It looks up to `reach` records ahead on either side. The windows must outlive it.
  AnchorSearch(LeafWindow& old_side, LeafWindow& new_side, std::uint64_t reach)
      : old_(old_side), new_(new_side), reach_(reach) {}

  /// Finds the nearest anchor from `from` on and before `end`. Both sides must be equal up to the
  /// first record of run number `runs`. It takes time in proportion to the distance.
  std::optional<IndexPair> nearest(IndexPair from, IndexPair end, std::size_t runs);

 private:
  /// The places on one side at which an anchor could begin.
  class Candidates {
   public:
    struct Candidate {
      /// The hash of the runs that begin here.
      std::uint64_t hash;
      std::uint64_t index;
    };

    explicit Candidates(LeafWindow& side) : side_(side) {}

    void restart(std::uint64_t begin, std::uint64_t end, std::size_t runs);
    /// Lists the candidates before `limit`. Returns whether a higher limit could give more.
    bool extend(std::uint64_t limit);

    [[nodiscard]] const std::vector<Candidate>& listed() const { return listed_; }
    [[nodiscard]] const Digest& leaf_of(const Candidate& candidate) const {
      return side_[candidate.index];
    }

   private:
    struct Run {
      std::uint64_t index;
      std::uint64_t fingerprint;
      /// Mixes the fingerprint with the length of the run before.
      std::uint64_t term;
    };

    void add_run(std::uint64_t index);

    LeafWindow& side_;
    std::uint64_t next_ = 0;
    std::uint64_t end_ = 0;
    std::size_t runs_ = 1;
    /// Run number n is at n % kMostRuns. Those from listed_.size() on are not listed yet.
    std::array<Run, kMostRuns> recent_{};
    std::size_t runs_seen_ = 0;
    /// A polynomial in the terms of the last `runs_` - 1 runs, and the weight of a term that leaves
    /// it.
    std::uint64_t rolling_ = 0;
    std::uint64_t oldest_weight_ = 1;
    std::vector<Candidate> listed_;
  };

  std::optional<IndexPair> nearest_listed();
  /// The slot that has an old candidate with that hash, or the free one where it belongs.
  std::uint32_t& slot_of(std::uint64_t hash);

  Candidates old_;
  Candidates new_;
  std::uint64_t reach_;
  /// Positions among the old candidates.
  std::vector<std::uint32_t> slots_;
};

}  // namespace vkmr
