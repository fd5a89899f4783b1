#include "diff/record_finder.hpp"

namespace vkmr {

void RecordFinder::read_part(BatchSource& source, const std::function<void()>& read) {
  const std::uint64_t begin = parts_.empty() ? 0 : parts_.back().records.end;
  Part& part = parts_.emplace_back();
  source.on_milestones([&milestones = part.milestones, seen = std::uint64_t{0},
                        stride = std::uint64_t{1}](const Milestone& milestone) mutable {
    if (seen++ % stride == 0) milestones.push_back(milestone);
    // However long the file is, their memory stays the same.
    constexpr std::size_t kMostMilestones = 1 << 16;
    if (milestones.size() < kMostMilestones) return;
    for (std::size_t i = 0; i < kMostMilestones / 2; ++i) milestones[i] = milestones[2 * i];
    milestones.resize(kMostMilestones / 2);
    stride *= 2;
  });
  read();
  part.records = {begin, begin + source.tally().records};
}

void RecordFinder::seek(BatchSource& source, const Part& part, std::uint64_t index) {
  const std::uint64_t before = index - part.records.begin;
  const auto after = std::upper_bound(part.milestones.begin(), part.milestones.end(), before,
                                      [](std::uint64_t records, const Milestone& milestone) {
                                        return records < milestone.before.records;
                                      });
  if (after != part.milestones.begin()) source.jump_to(after[-1]);
  const std::uint64_t count = before - source.tally().records;
  if (count > 0 && source.skip_records(count) != count) throw ChangedInputError();
}

std::uint64_t RecordFinder::read_again(const std::function<void(const RecordConsumer&)>& read,
                                       const Spec& spec, const NextRange& next_range,
                                       const RecordTaker& take) const {
  const Hasher& hasher = spec.scheme->hasher();
  std::uint64_t sum = 0;
  std::optional<IndexRange> wanted = next_range();
  auto next_part = parts_.begin();
  if (!wanted) return sum;
  read([&](BatchSource& source) {
    if (next_part == parts_.end()) throw ChangedInputError();
    const Part& part = *next_part++;
    source.number_rows_from(part.records.begin);
    for (; wanted && wanted->begin < part.records.end; wanted = next_range()) {
      seek(source, part, wanted->begin);
      for (; wanted->begin < wanted->end; ++wanted->begin) {
        if (wanted->begin == part.records.end) return;
        const std::optional<PlainRecord> record = source.next_record(hasher);
        if (!record) throw ChangedInputError();
        const Digest leaf = record->leaf ? *record->leaf : hasher.leaf(record->bytes);
        sum += fingerprint(spec.encoding == Encoding::wtx && wanted->begin == 0 ? Digest{} : leaf);
        take(*record);
      }
    }
  });
  if (wanted) throw ChangedInputError();
  return sum;
}

}  // namespace vkmr
