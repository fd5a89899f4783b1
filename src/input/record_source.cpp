#include "input/record_source.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "base/task_group.hpp"
#include "input/decode.hpp"
#include "input/line_error.hpp"

namespace vkmr {
namespace {

constexpr const char* kRecordNoun = "record";

}  // namespace

RecordSource::RecordSource(Bytes bytes, std::span<const std::size_t> sizes, Encoding encoding)
    : BatchSource(holds_leaves(encoding) ? Content::leaves : Content::decoded),
      rest_{bytes, sizes},
      remaining_(rest_.batch_size()),
      encoding_(encoding) {}

std::optional<PlainRecord> RecordSource::next_record(const Hasher& hasher) {
  if (cancelled()) throw Cancelled();
  if (rest_.sizes.empty()) return std::nullopt;
  const Digest leaf = leaf_of(take(1, rest_.sizes.front()).bytes, &hasher, tally().lines);
  count_outside_batches({.records = 1, .lines = 1});
  return PlainRecord{.leaf = leaf};
}

std::uint64_t RecordSource::skip_records(std::uint64_t count) {
  const auto sizes = rest_.sizes.first(
      static_cast<std::size_t>(std::min<std::uint64_t>(count, rest_.sizes.size())));
  take(sizes.size(), std::accumulate(sizes.begin(), sizes.end(), std::size_t{0}));
  count_outside_batches({.records = sizes.size(), .lines = sizes.size()});
  return sizes.size();
}

std::unique_ptr<BatchSource> RecordSource::twin() {
  auto second = std::make_unique<RecordSource>(rest_.bytes, rest_.sizes, encoding_);
  second->count_outside_batches(tally());
  return second;
}

BatchSource::Filler RecordSource::claim(BatchRoom& room) {
  if (rest_.sizes.empty()) return nullptr;
  const std::size_t capacity = std::min(room.buffer.size(), kMaxListedBytes);
  std::size_t count = 0;
  std::size_t bytes = 0;
  while (count < rest_.sizes.size() && rest_.sizes[count] < capacity - bytes - count) {
    bytes += rest_.sizes[count++];
  }

  const bool fits = count > 0;
  const Records records = fits ? take(count, bytes) : take(1, rest_.sizes.front());
  return [this, &room, records, fits](Batch& batch) {
    batch.ticket.input_size = records.batch_size();
    batch.tally = {.records = records.sizes.size(), .lines = records.sizes.size()};
    if (fits) return copy(records, room, batch);
    batch.last_leaf = [leaf = leaf_of(records.bytes, room.hasher, 0)] { return leaf; };
  };
}

std::function<void()> RecordSource::bookmark_claims() {
  return [this, rest = rest_] { go_to(rest); };
}

RecordSource::Records RecordSource::take(std::size_t count, std::size_t bytes) {
  const Records taken{rest_.bytes.first(bytes), rest_.sizes.first(count)};
  go_to({rest_.bytes.subspan(bytes), rest_.sizes.subspan(count)});
  return taken;
}

void RecordSource::go_to(Records rest) {
  rest_ = rest;
  remaining_ = rest.batch_size();
}

void RecordSource::copy(Records records, BatchRoom& room, Batch& batch) const {
  const std::uint32_t gap = batch.content == Content::decoded ? 1 : 0;
  const std::uint8_t* from = records.bytes.data();
  std::size_t left = records.bytes.size();
  std::uint32_t end = 0;
  room.extents.resize(records.sizes.size());
  for (std::size_t i = 0; i < records.sizes.size(); ++i) {
    const MutableBytes record = room.buffer.subspan(end, records.sizes[i]);
    // A copy of a fixed size has no branches to mispredict. The next record overwrites the excess.
    constexpr std::size_t kShort = 128;
    if (record.size() <= kShort && kShort <= std::min(left, room.buffer.size() - end)) {
      std::memcpy(record.data(), from, kShort);
    } else {
      std::copy_n(from, record.size(), record.data());
    }
    from += record.size();
    left -= record.size();
    const auto finish = [&] { return finish_decoding(record, encoding_); };
    const std::size_t size =
        encoding_ == Encoding::text ? record.size() : at_line(i, finish, kRecordNoun);
    room.extents[i] = {end, end + static_cast<std::uint32_t>(size)};
    end = room.extents[i].end + gap;
  }
  batch.bytes = {0, end};
  batch.records = room.extents;
}

Digest RecordSource::leaf_of(Bytes record, const Hasher* hasher,
                             std::uint64_t records_before) const {
  const auto leaf = [&] { return leaf_of_decoded(record, encoding_, hasher); };
  return at_line(records_before, leaf, kRecordNoun);
}

}  // namespace vkmr
