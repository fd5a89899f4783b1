#include "engines/cpu/range_joiner.hpp"

#include <iterator>
#include <utility>

namespace vkmr {

void RangeJoiner::add(CompactRange range) {
  if (range.begin() == range.end()) return;
  const MutexLock lock(mutex_);
  if (const auto right = runs_.extract(range.end())) range.append(right.mapped(), sink_);
  const auto after = runs_.lower_bound(range.begin());
  if (after != runs_.begin() && std::prev(after)->second.end() == range.begin()) {
    std::prev(after)->second.append(range, sink_);
  } else {
    runs_.emplace(range.begin(), std::move(range));
  }
}

void RangeJoiner::append_to(CompactRange& tree) {
  const MutexLock lock(mutex_);
  for (const auto& [begin, run] : runs_) tree.append(run, sink_);
}

}  // namespace vkmr
