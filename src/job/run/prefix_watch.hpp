#pragma once

#include <optional>
#include <vector>

#include "base/mutex.hpp"
#include "tree/compact_range.hpp"
#include "tree/level_sink.hpp"

namespace vkmr {

/// Finds the subtrees of a run's first records, while the run hashes all of them.
///
/// Each of those subtrees is either a subtree of the finished range, or has a parent that lies
/// above the last of those leaves. So it is enough to watch that leaf.
class PrefixWatch final : public LevelSink {
 public:
  /// For records that `saved` stands for. `next` may be null. It is shown what a run that appended
  /// to `saved` would show it.
  PrefixWatch(const CompactRange& saved, LevelSink* next);
  /// For the first `size` records of a run that appends to `start`. `next` is shown everything.
  PrefixWatch(std::uint64_t size, const CompactRange& start, LevelSink* next);

  void on_level(NodeId first, std::span<const Digest> nodes) override;
  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t begin,
                                                   std::uint64_t end) const override;
  void on_pairs(NodeId first, std::span<const Digest> nodes) override;

  /// `whole` is the run's result. Throws MismatchError unless it begins with the saved records.
  void check(const CompactRange& whole);
  /// The tree of the first records. Throws MismatchError if the result has fewer.
  CompactRange prefix_of(const CompactRange& whole);

 private:
  void note(NodeId first, std::span<const Digest> nodes);
  void note(const CompactRange& range);

  /// If no records were saved, only its shape counts.
  CompactRange saved_;
  LevelSink* next_;
  /// The first leaf that `next_` is shown.
  std::uint64_t first_shown_;
  Mutex mutex_;
  /// What the run has found in the place of each saved subtree.
  std::vector<std::optional<Digest>> found_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr
