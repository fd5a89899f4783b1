#include "job/run/saved_prefix.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace vkmr {

SavedPrefix::SavedPrefix(const CompactRange& saved, LevelSink* next)
    : LevelSink(next != nullptr ? next->levels() : LevelSet()),
      saved_(saved),
      next_(next),
      found_(saved.subtrees().size()) {}

void SavedPrefix::on_level(NodeId first, std::span<const Digest> nodes) {
  const std::uint64_t first_new = std::max(first.index, saved_.end() >> first.level);
  if (first_new - first.index >= nodes.size()) return;
  next_->on_level({first.level, first_new},
                  nodes.subspan(static_cast<std::size_t>(first_new - first.index)));
}

std::vector<std::uint64_t> SavedPrefix::watched(std::uint64_t begin, std::uint64_t end) const {
  std::vector<std::uint64_t> leaves;
  if (next_ != nullptr && end > saved_.end())
    leaves = next_->watched(std::max(begin, saved_.end()), end);
  if (begin < saved_.end() && saved_.end() <= end) leaves.insert(leaves.begin(), saved_.end() - 1);
  return leaves;
}

void SavedPrefix::on_pairs(NodeId first, std::span<const Digest> nodes) {
  note(first, nodes);
  if (next_ != nullptr) next_->on_pairs(first, nodes);
}

void SavedPrefix::note(NodeId first, std::span<const Digest> nodes) {
  for (std::size_t i = 0; i < saved_.subtrees().size(); ++i) {
    const Subtree& subtree = saved_.subtrees()[i];
    if (subtree.level != first.level || subtree.index - first.index >= nodes.size()) continue;
    const MutexLock lock(mutex_);
    found_[i] = nodes[static_cast<std::size_t>(subtree.index - first.index)];
  }
}

void SavedPrefix::check(const CompactRange& whole) {
  const std::uint64_t count = saved_.end() - saved_.begin();
  if (whole.end() < saved_.end()) {
    throw MismatchError("it has {}, fewer than the {} that were saved",
                        counted(whole.end() - whole.begin(), "record"), count);
  }
  for (const Subtree& subtree : whole.subtrees())
    note({subtree.level, subtree.index}, {&subtree.digest, 1});

  const MutexLock lock(mutex_);
  for (std::size_t i = 0; i < found_.size(); ++i) {
    const Subtree& subtree = saved_.subtrees()[i];
    if (found_[i] == subtree.digest) continue;
    throw MismatchError(
        "it does not begin with the {} that were saved: the first difference lies between indexes "
        "{} and {}",
        counted(count, "record"), subtree.index << subtree.level,
        ((subtree.index + 1) << subtree.level) - 1);
  }
}

}  // namespace vkmr
