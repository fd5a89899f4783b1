#include "job/run/prefix_watch.hpp"

#include <algorithm>
#include <bit>

#include "base/text.hpp"

namespace vkmr {

PrefixWatch::PrefixWatch(const CompactRange& saved, LevelSink* next)
    : LevelSink(next != nullptr ? next->levels() : LevelSet()),
      saved_(saved),
      next_(next),
      first_shown_(saved.end()),
      found_(saved.subtrees().size()) {}

PrefixWatch::PrefixWatch(std::uint64_t size, const CompactRange& start, LevelSink* next)
    : PrefixWatch({start.scheme(), 0, size,
                   std::vector<Digest>(static_cast<std::size_t>(std::popcount(size))), false},
                  next) {
  if (size < start.end())
    throw with_hint(InputError("the prefix ends within the {} that are resumed",
                               counted(start.end(), "record")),
                    "give the whole input, with --skip-saved");
  first_shown_ = 0;
  note(start);
}

void PrefixWatch::on_level(NodeId first, std::span<const Digest> nodes) {
  const std::uint64_t first_new = std::max(first.index, first_shown_ >> first.level);
  if (first_new - first.index >= nodes.size()) return;
  next_->on_level({first.level, first_new},
                  nodes.subspan(static_cast<std::size_t>(first_new - first.index)));
}

std::vector<std::uint64_t> PrefixWatch::watched(std::uint64_t begin, std::uint64_t end) const {
  std::vector<std::uint64_t> leaves;
  if (next_ != nullptr && end > first_shown_)
    leaves = next_->watched(std::max(begin, first_shown_), end);
  const std::uint64_t last = saved_.end() - 1;
  if (begin <= last && last < end && !std::binary_search(leaves.begin(), leaves.end(), last))
    leaves.insert(std::lower_bound(leaves.begin(), leaves.end(), last), last);
  return leaves;
}

void PrefixWatch::on_pairs(NodeId first, std::span<const Digest> nodes) {
  note(first, nodes);
  if (next_ != nullptr) next_->on_pairs(first, nodes);
}

void PrefixWatch::note(NodeId first, std::span<const Digest> nodes) {
  for (std::size_t i = 0; i < saved_.subtrees().size(); ++i) {
    const Subtree& subtree = saved_.subtrees()[i];
    if (subtree.level != first.level || subtree.index - first.index >= nodes.size()) continue;
    const MutexLock lock(mutex_);
    found_[i] = nodes[static_cast<std::size_t>(subtree.index - first.index)];
  }
}

void PrefixWatch::note(const CompactRange& range) {
  for (const Subtree& subtree : range.subtrees())
    note({subtree.level, subtree.index}, {&subtree.digest, 1});
}

CompactRange PrefixWatch::prefix_of(const CompactRange& whole) {
  if (whole.end() < saved_.end())
    throw MismatchError("it has {}, fewer than the {} that it should begin with",
                        counted(whole.end(), "record"), saved_.end());
  note(whole);
  const MutexLock lock(mutex_);
  std::vector<Digest> digests;
  for (const std::optional<Digest>& digest : found_) {
    if (!digest) throw DeviceError("the device did not return the hashes of the first records");
    digests.push_back(*digest);
  }
  return {whole.scheme(), 0, saved_.end(), digests, false};
}

void PrefixWatch::check(const CompactRange& whole) {
  const std::uint64_t count = saved_.end() - saved_.begin();
  if (whole.end() < saved_.end()) {
    throw MismatchError("it has {}, fewer than the {} that were saved",
                        counted(whole.end() - whole.begin(), "record"), count);
  }
  note(whole);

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
