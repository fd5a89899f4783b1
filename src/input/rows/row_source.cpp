#include "input/rows/row_source.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "base/task_group.hpp"
#include "input/bytes/byte_input.hpp"
#include "input/line_error.hpp"
#include "input/rows/csv_reader.hpp"
#include "spec/options.hpp"

namespace vkmr {
namespace {

/// The first row and the blank lines before it must fit into this.
constexpr std::size_t kDelimiterWindow = 2 * kLongestRow;

/// The first row, as it reads with one delimiter.
struct Trial {
  char delimiter;
  std::uint64_t line = 0;
  /// Whether the row's text has the delimiter at all.
  bool occurs = false;
  bool has_all_columns = false;
  /// Set if the row is valid.
  std::optional<std::string> record;
  /// Set if it is invalid for a number such as the one in `name;1,500`.
  std::optional<InputError> comma_in_number;
};

Trial try_delimiter(char delimiter, std::string_view head, const Spec& spec,
                    std::uint64_t lines_before) {
  const RowTypes types(spec.types);
  const ByteInput input(memory_storage(bytes_of(head)));
  CsvReader reader(spec, delimiter, lines_before);
  Trial trial{delimiter};
  try {
    Tally ignored;
    if (const auto row = reader.next(input.stream(), ignored)) trial.record = text_of(row->record);
    // A table of only blank rows is a valid reading too.
    if (!trial.record && types.columns().size() > 1) trial.record = "";
  } catch (const InputError& error) {
    trial.has_all_columns = reader.cells().size() == types.columns().size();
    for (std::size_t i = 0; trial.has_all_columns && i < reader.cells().size(); ++i) {
      const std::string& cell = reader.cells()[i];
      if (types.columns()[i].is_integer() && cell.find(',') != std::string::npos &&
          cell.find_first_not_of("0123456789,.- ") == std::string::npos)
        trial.comma_in_number = error;
    }
  }
  if (input.stream().position() == kDelimiterWindow)
    throw with_hint(InputError("it starts with too many blank rows to find its delimiter"),
                    "use --delimiter");
  trial.line = reader.first_line();
  trial.occurs = reader.text().find(delimiter) != std::string::npos;
  return trial;
}

std::string name_of_delimiter(char delimiter) {
  return spec_option("delimiter").value_in({.delimiter = delimiter}).value();
}

}  // namespace

char choose_delimiter(ByteStream& stream, const Spec& spec, std::uint64_t lines_before) {
  if (spec.delimiter) return *spec.delimiter;
  const std::string_view head = stream.look_ahead(kDelimiterWindow);
  // A row of one column has no delimiter, and then commas are taken.
  Trial best = try_delimiter(',', head, spec, lines_before);
  for (const char delimiter : {';', '\t'}) {
    Trial other = try_delimiter(delimiter, head, spec, lines_before);
    if (!other.occurs) continue;
    const std::array rivals{name_of_delimiter(best.delimiter), name_of_delimiter(delimiter)};
    if (best.record && other.comma_in_number)
      throw with_hint(*other.comma_in_number,
                      formatted("or if that is no number, use --delimiter {}", rivals[0]));
    if (best.record && other.record && *best.record != *other.record) {
      throw with_hint(InputError("line {}: both a {} and a {} could part its columns", best.line,
                                 rivals[0], rivals[1]),
                      formatted("use --delimiter {} or --delimiter {}", rivals[0], rivals[1]));
    }
    if (!best.record && (other.record || other.has_all_columns || !best.occurs))
      best = std::move(other);
  }
  // These are too common within text to be taken without a word from the user.
  for (const char delimiter : {'|', ' '}) {
    if (best.record) break;
    const Trial other = try_delimiter(delimiter, head, spec, lines_before);
    if (!other.record || !other.occurs || best.occurs) continue;
    throw with_hint(InputError("line {}: no comma, semicolon or tab parts its columns", other.line),
                    "use --delimiter " + name_of_delimiter(delimiter));
  }
  return best.delimiter;
}

RowSource::RowSource(ByteInput& input, const Spec& spec, std::uint64_t lines_before)
    : BatchSource(Content::decoded),
      input_(input),
      reader_(spec, choose_delimiter(input.stream(), spec, lines_before), lines_before) {}

RowSource::RowSource(std::unique_ptr<ByteInput> input, const RowSource& original)
    : BatchSource(Content::decoded),
      own_input_(std::move(input)),
      input_(*own_input_),
      reader_(original.reader_),
      block_(original.block_) {
  count_outside_batches(original.tally());
}

std::unique_ptr<BatchSource> RowSource::twin() {
  return std::unique_ptr<RowSource>(
      new RowSource(std::make_unique<ByteInput>(input_.twin()), *this));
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
    const std::optional<Row> row = reader_.next(input_.stream(), found);
    if (!row) break;
    block_.bytes.insert(block_.bytes.end(), row->record.begin(), row->record.end());
    block_.sizes.push_back(row->record.size());
    if (keeps_texts_) block_.texts.push_back(reader_.text());
    if (notify_) notify_(*row);
  }
  reader_.check_addresses();
  count_outside_batches({.lines = found.lines - found.records, .dropped_crs = found.dropped_crs});
  return found.records > 0;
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
  if (!stream.source_ended()) return std::nullopt;
  return stream.buffered().size() + block_.bytes.size() - block_.offset;
}

std::vector<std::uint8_t> record_of_row(std::string_view text, const Spec& spec) {
  const ByteInput input(memory_storage(bytes_of(text)));
  CsvReader reader(spec, choose_delimiter(input.stream(), spec, 0), 0);
  Tally found;
  try {
    const std::optional<Row> row = reader.next(input.stream(), found);
    if (!row) throw InputError("it is blank");
    std::vector<std::uint8_t> record(row->record.begin(), row->record.end());
    if (reader.next(input.stream(), found)) throw InputError("it has more than one row");
    reader.check_addresses();
    return record;
  } catch (const HeaderError& error) {
    throw InputError("{}", error.what());
  }
}

}  // namespace vkmr
