#pragma once

#include <optional>
#include <vector>

#include "base/mutex.hpp"
#include "tree/compact_range.hpp"
#include "tree/level_sink.hpp"

namespace vkmr {

/// Checks that an input begins with the records of a saved range, in a run that hashes all of it.
///
/// Each subtree of that range is either a subtree of the finished range, or has a parent that lies
/// above the last saved leaf. So it is enough to watch that leaf.
class SavedPrefix final : public LevelSink {
 public:
  /// `next` may be null. It is shown what a run that appended to `saved` would show it.
  SavedPrefix(const CompactRange& saved, LevelSink* next);

  void on_level(NodeId first, std::span<const Digest> nodes) override;
  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t begin,
                                                   std::uint64_t end) const override;
  void on_pairs(NodeId first, std::span<const Digest> nodes) override;

  /// `whole` is the run's result. Throws MismatchError unless it begins with the saved records.
  void check(const CompactRange& whole);

 private:
  void note(NodeId first, std::span<const Digest> nodes);

  CompactRange saved_;
  LevelSink* next_;
  Mutex mutex_;
  /// What the run has found in the place of each saved subtree.
  std::vector<std::optional<Digest>> found_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr
