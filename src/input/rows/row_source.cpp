#include "input/rows/row_source.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/task_group.hpp"
#include "input/bytes/byte_input.hpp"
#include "input/rows/sheet_head.hpp"

namespace vkmr {

RowSource::RowSource(ByteInput& input, const Spec& spec, const SheetLayout& layout)
    : BatchSource(Content::decoded), input_(input), spec_(spec), reader_(spec, layout) {}

RowSource::RowSource(std::unique_ptr<ByteInput> input, const RowSource& original)
    : BatchSource(Content::decoded),
      own_input_(std::move(input)),
      input_(*own_input_),
      spec_(original.spec_),
      reader_(original.reader_),
      sorted_(original.sorted_),
      block_(original.block_) {
  count_outside_batches(original.tally());
}

std::unique_ptr<BatchSource> RowSource::twin() {
  return std::unique_ptr<RowSource>(
      new RowSource(std::make_unique<ByteInput>(input_.twin()), *this));
}

void RowSource::number_rows_from(std::uint64_t index) {
  if (index > 0 && !spec_.scheme->fixed_types.empty())
    throw InputError("--scheme {} sorts one list, so it takes no parts", spec_.scheme->name);
  reader_.number_rows_from(index);
}

std::optional<Row> RowSource::next_row(Tally& found) {
  if (spec_.scheme->fixed_types.empty() || spec_.rows_state_indexes)
    return reader_.next(input_.stream(), found);
  if (!sorted_) sorted_.emplace(reader_, input_.stream(), spec_, found);
  return sorted_->next();
}

bool RowSource::has_record() {
  if (block_.next < block_.sizes.size()) return true;
  constexpr std::size_t kMostRows = 1024;
  constexpr std::size_t kMostBytes = 64 * kKiB;
  block_.bytes.clear();
  block_.sizes.clear();
  block_.texts.clear();
  block_.next = block_.offset = 0;
  Tally found;
  while (block_.sizes.size() < kMostRows && block_.bytes.size() < kMostBytes) {
    const std::optional<Row> row = next_row(found);
    if (!row) break;
    block_.bytes.insert(block_.bytes.end(), row->record.begin(), row->record.end());
    block_.sizes.push_back(row->record.size());
    if (keeps_texts_) block_.texts.push_back(sorted_ ? sorted_->text() : reader_.text());
    if (notify_) notify_(*row);
  }
  reader_.check_addresses(input_.stream());
  count_outside_batches({.lines = found.lines - found.records, .dropped_crs = found.dropped_crs});
  return !block_.sizes.empty();
}

Bytes RowSource::take_record() {
  const Bytes record = Bytes(block_.bytes).subspan(block_.offset, block_.sizes[block_.next++]);
  block_.offset += record.size();
  return record;
}

std::optional<PlainRecord> RowSource::next_record(const Hasher& /*hasher*/) {
  if (cancelled()) throw Cancelled();
  keeps_texts_ = true;
  if (!has_record()) return std::nullopt;
  const std::string_view text =
      block_.texts.empty() ? std::string_view() : block_.texts[block_.next];
  count_outside_batches({.records = 1, .lines = 1});
  return PlainRecord{.bytes = take_record(), .row = text};
}

std::uint64_t RowSource::skip_records(std::uint64_t count) {
  keeps_texts_ = true;
  std::uint64_t skipped = 0;
  for (; skipped < count && has_record(); ++skipped) take_record();
  count_outside_batches({.records = skipped, .lines = skipped});
  return skipped;
}

BatchSource::Filler RowSource::claim(BatchRoom& room) {
  keeps_texts_ = false;
  const std::size_t capacity = std::min(room.buffer.size(), kMaxListedBytes);
  std::uint32_t end = 0;
  std::optional<Digest> last_leaf;
  room.extents.clear();
  while (!last_leaf && has_record()) {
    const bool fits = block_.sizes[block_.next] < capacity - end;
    if (!fits && end > 0) break;
    const Bytes record = take_record();
    if (fits) {
      std::copy(record.begin(), record.end(), &room.buffer[end]);
      room.extents.push_back({end, end + static_cast<std::uint32_t>(record.size())});
      end = room.extents.back().end + 1;
    } else {
      last_leaf = room.hasher != nullptr ? room.hasher->leaf(record) : Digest{};
    }
  }
  if (end == 0 && !last_leaf) return nullptr;
  return [&room, end, last_leaf](Batch& batch) {
    const std::uint64_t count = last_leaf ? 1 : room.extents.size();
    batch.ticket.input_size = end;
    batch.bytes = {0, end};
    batch.records = room.extents;
    batch.tally = {.records = count, .lines = count};
    if (last_leaf) batch.last_leaf = [leaf = *last_leaf] { return leaf; };
  };
}

std::optional<std::uint64_t> RowSource::remaining() const {
  const ByteStream& stream = input_.stream();
  if (!stream.source_ended() || sorted_) return std::nullopt;
  return stream.buffered().size() + block_.bytes.size() - block_.offset;
}

std::vector<std::uint8_t> record_of_row(std::string_view text, const Spec& spec) {
  const ByteInput input(memory_storage(bytes_of(text)));
  const Spec given = spec.for_given_rows();
  CsvReader reader(given, read_sheet_head(input.stream(), given));
  Tally found;
  const std::optional<Row> row = reader.next(input.stream(), found);
  if (!row) throw InputError("it is blank");
  std::vector<std::uint8_t> record(row->record.begin(), row->record.end());
  if (reader.next(input.stream(), found)) throw InputError("it has more than one row");
  reader.check_addresses(input.stream());
  return record;
}

}  // namespace vkmr
