#include "job/saved_records.hpp"

#include <algorithm>

namespace vkmr {
namespace {

std::uint64_t first_checked(const SavedState& state) {
  const CompactRange& saved = state.range;
  if (saved.subtrees().empty() || (has_large_last_subtree(saved) && !state.ends_within_record))
    return saved.end();
  return saved.subtrees().back().index << saved.subtrees().back().level;
}

}  // namespace

SavedRecords::SavedRecords(const SavedState& state, unsigned threads, bool checks_all)
    : state_(state),
      threads_(threads),
      index_(state.range.begin()),
      checked_(state.range.scheme(), checks_all ? index_ : first_checked(state)) {}

void SavedRecords::take_from(BatchSource& source) {
  const CompactRange& saved = state_.range;
  if (index_ < checked_.begin()) index_ += source.skip_records(checked_.begin() - index_, threads_);
  const Hasher& hasher = saved.scheme().hasher();
  while (index_ >= checked_.begin() && index_ < saved.end()) {
    const std::optional<PlainRecord> record = source.next_record(hasher);
    if (!record) return;
    const Digest leaf = record->leaf ? *record->leaf : hasher.leaf(record->bytes);
    checked_.append(0, state_.witness && index_ == 0 ? Digest{} : leaf);
    if (++index_ == saved.end() &&
        !std::equal(checked_.subtrees().rbegin(), checked_.subtrees().rend(),
                    saved.subtrees().rbegin())) {
      throw MismatchError(
          "the state's {} are not the same here: the last line or chunk has grown "
          "since it "
          "was saved, or this is other data",
          counted(saved.end() - saved.begin(), "record"));
    }
  }
}

void SavedRecords::finish() const {
  const CompactRange& saved = state_.range;
  if (index_ < saved.end()) {
    throw InputError("it has {}, fewer than the {} of the state",
                     counted(index_ - saved.begin(), "record"), saved.end() - saved.begin());
  }
}

}  // namespace vkmr
