#pragma once

#include "diff/align.hpp"

namespace vkmr {

/// Looks for a way back into step by few single edits. Where records repeat with a period, the
/// nearest anchor may lie whole periods off, and this is the better reading.
class FewEditsSearch {
 public:
  /// It looks up to `reach` records ahead. The windows must outlive it.
  FewEditsSearch(LeafWindow& old_side, LeafWindow& new_side, std::uint64_t reach)
      : old_(old_side), new_(new_side), reach_(reach) {}

  /// The differences from `from` up to an anchor of `runs` runs, or up to `end`, if they are fewer
  /// than `limit` records. Else none. Over a whole comparison it takes linear time, by giving up.
  std::vector<Difference> find(IndexPair from, IndexPair end, std::size_t runs,
                               std::uint64_t limit);

 private:
  /// The furthest that some number of edits get on one diagonal.
  struct Path {
    /// Where its last edit ends, and where the equal records after that edit end.
    IndexPair edited;
    IndexPair reached;
    /// The position of the path that it extends.
    std::size_t parent = 0;
    bool exists = false;
  };

  [[nodiscard]] bool has_old(IndexPair place) const {
    return place.in_old < end_.in_old && old_.has(place.in_old);
  }
  [[nodiscard]] bool has_new(IndexPair place) const {
    return place.in_new < end_.in_new && new_.has(place.in_new);
  }
  /// The best of a change, a deletion and an insertion after the paths of one edit less.
  [[nodiscard]] Path edit_onto(std::int64_t diagonal, std::int64_t edits) const;
  /// Passes the equal records after the edit, and returns whether the sides are then in step.
  bool follow(Path& path, std::size_t runs);
  [[nodiscard]] std::vector<Difference> differences_of(std::size_t position) const;

  LeafWindow& old_;
  LeafWindow& new_;
  std::uint64_t reach_;
  IndexPair end_;
  /// The path of e edits on diagonal d (insertions less deletions) is at e * (e + 1) + d.
  std::vector<Path> paths_;
  std::uint64_t steps_ = 0;
};

}  // namespace vkmr
