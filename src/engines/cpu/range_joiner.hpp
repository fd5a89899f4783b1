#pragma once

#include <cstdint>
#include <map>

#include "base/mutex.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {

/// Joins the ranges of several threads as they arrive, so that no thread waits for another.
class RangeJoiner {
 public:
  explicit RangeJoiner(LevelSink* sink) : sink_(sink) {}

  void add(CompactRange range);
  /// Once all have arrived.
  void append_to(CompactRange& tree);

 private:
  LevelSink* sink_;
  Mutex mutex_;
  /// By first leaf. Between any two lies a range that a thread is still working on.
  std::map<std::uint64_t, CompactRange> runs_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr
