#include "input/batch_reader.hpp"

#include <algorithm>

#include "base/crew.hpp"
#include "base/stopwatch.hpp"
#include "input/decode.hpp"
#include "input/line_error.hpp"
#include "input/lines.hpp"
#include "input/streamed_record.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

/// Keeps the list of tiny chunks from outgrowing their buffer.
constexpr std::uint64_t kMaxChunksPerBatch = 1 << 17;

std::uint64_t stride_for(const InputFormat& format, std::uint64_t batch_size) {
  if (format.encoding != Encoding::text)
    return std::min<std::uint64_t>(batch_size, kMaxListedBytes);
  if (!format.chunk_size) return batch_size;
  return *format.chunk_size *
         std::clamp<std::uint64_t>(batch_size / *format.chunk_size, 1, kMaxChunksPerBatch);
}

}  // namespace

struct BatchReader::RawBatch {
  Batch batch;
  Tally last_tally;
  std::optional<LineError> last_error;
};

BatchReader::BatchReader(Input& input, std::size_t batch_size, const Scheme* scheme)
    : input_(input),
      format_(input.format()),
      scheme_(scheme),
      streams_all_(format_.chunk_size > batch_size),
      stride_(stride_for(format_, batch_size)) {}

unsigned BatchReader::useful_threads(std::optional<unsigned> wanted) const {
  const std::uint64_t batches = divide_up(input_.remaining().value_or(UINT64_MAX), stride_);
  // Counting the processors takes longer than hashing a short input.
  if (batches <= 1) return 1;
  return static_cast<unsigned>(
      std::min<std::uint64_t>(batches, wanted ? *wanted : os::usable_processors()));
}

void BatchReader::cancel() {
  ledger_.cancel();
  input_.cancel();
}

std::optional<Batch> BatchReader::next(std::uint8_t* buffer, std::vector<Extent>& room) {
  RawBatch raw;
  if (!(input_.storage() != nullptr ? read_stored(buffer, raw) : read_streamed(buffer, raw))) {
    return std::nullopt;
  }
  Batch& batch = raw.batch;
  try {
    if (format_.chunk_size) list_chunks(batch, room);
    if (format_.encoding != Encoding::text) decode(buffer, batch, room);
    if (raw.last_error) throw raw.last_error->after(batch.tally.lines);
  } catch (const LineError& error) {
    // Waiting for the earlier batches also lets the first bad line be the one reported.
    throw error.after(input_.tally().lines + ledger_.before(batch.sequence).lines);
  }
  batch.tally += raw.last_tally;
  return batch;
}

void BatchReader::hash_last_record(Batch& batch) {
  if (!batch.unhashed_at) return;
  ByteStream rest(storage_source(*input_.storage(), *batch.unhashed_at));
  RawBatch raw;
  read_last_record(rest, raw);
  if (!raw.batch.last_leaf) throw InputError("the file changed while it was read");
  batch.last_leaf = raw.batch.last_leaf;
  batch.unhashed_at.reset();
  late_crs_ += raw.last_tally.dropped_crs;
}

void BatchReader::finish() {
  input_.count(ledger_.total());
  input_.count({.dropped_crs = late_crs_});
}

bool BatchReader::read_stored(std::uint8_t* buffer, RawBatch& raw) {
  const Storage& storage = *input_.storage();
  std::unique_lock lock(mutex_);
  if (input_.cancelled()) throw Cancelled();
  const std::uint64_t offset = input_.offset();
  const std::uint64_t size = std::min(stride_, storage.size() - offset);
  if (size == 0 || input_.paused()) return false;
  // A batch has the lines that start in it, and the byte before tells whether one starts at once.
  const std::size_t look_back = format_.chunk_size || input_.at_line_start() ? 0 : 1;
  input_.advance(size);
  raw.batch.sequence = next_sequence_++;
  raw.batch.input_size = size;
  lock.unlock();

  Extent& bytes = raw.batch.bytes;
  if (!streams_all_) {
    const MutableBytes read{buffer - look_back, size + look_back};
    storage.read_at(offset - look_back, read);
    if (look_back > 0) {
      const std::size_t first = text_of(read).find(static_cast<char>(format_.framing().separator));
      if (first == std::string_view::npos) return true;
      bytes.begin = static_cast<std::uint32_t>(first);
    }
    bytes.end = bytes.begin + whole_records_in({buffer + bytes.begin, size - bytes.begin});
  }
  // A line of text that has more than a CR is a record, however it goes on.
  if (format_.encoding == Encoding::text && size - bytes.end > 1) {
    raw.batch.unhashed_at = offset + bytes.end;
    raw.last_tally = {.records = 1, .lines = 1};
  } else if (bytes.end < size) {
    ByteStream rest(storage_source(storage, offset + bytes.end));
    read_last_record(rest, raw);
  }
  return true;
}

bool BatchReader::read_streamed(std::uint8_t* buffer, RawBatch& raw) {
  const std::lock_guard lock(mutex_);
  if (input_.cancelled()) throw Cancelled();
  ByteStream& stream = input_.stream();
  if (input_.paused() || stream_failed_) return false;
  // After a failure the stream stands at no known place, so no other thread may go on with it.
  stream_failed_ = true;

  const Stopwatch reading;
  const std::uint64_t start = stream.position();
  const Bytes read{buffer, streams_all_ ? 0 : stream.fill({buffer, stride_})};
  const std::uint32_t whole = whole_records_in(read);
  stream.unread(read.subspan(whole));
  const bool has_more = whole > 0 || !stream.peek().empty();
  if (has_more) {
    raw.batch.sequence = next_sequence_++;
    raw.batch.bytes = {0, whole};
    if (whole == 0) read_last_record(stream, raw);
    raw.batch.input_size = stream.position() - start;
  }
  input_.add_reading_time(reading.seconds());
  stream_failed_ = raw.last_error.has_value();
  return has_more;
}

void BatchReader::read_last_record(ByteStream& stream, RawBatch& raw) {
  try {
    raw.batch.last_leaf =
        hash_next_record(stream, format_, scheme_ ? scheme_->start_leaf() : nullptr, raw.last_tally,
                         input_.cancelled());
  } catch (const LineError& error) {
    raw.last_error = error;
  }
}

std::uint32_t BatchReader::whole_records_in(Bytes bytes) const {
  if (format_.chunk_size) return static_cast<std::uint32_t>(bytes.size());
  const std::string_view text = text_of(bytes);
  const auto separator = static_cast<char>(format_.framing().separator);
  // Searching forwards is many times faster, which counts within a long record.
  if (text.find(separator) == std::string_view::npos) return 0;
  return static_cast<std::uint32_t>(text.rfind(separator) + 1);
}

void BatchReader::decode(std::uint8_t* buffer, Batch& batch, std::vector<Extent>& room) const {
  Framing every_line = format_.framing();
  every_line.keeps_empty = true;
  const std::span<Extent> lines = split_lines(buffer, batch.bytes, every_line, room, batch.tally);

  const std::uint32_t gap = content_of(format_) == Content::decoded ? 1 : 0;
  std::uint32_t end = 0;
  std::size_t count = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Bytes line{buffer + lines[i].begin, lines[i].size()};
    const auto size = at_line(i, [&] { return decode_line(line, format_, buffer + end); });
    if (!size) continue;
    lines[count] = {end, end + static_cast<std::uint32_t>(*size)};
    end = lines[count++].end + gap;
  }
  batch.bytes = {0, end};
  batch.records = lines.first(count);
  batch.tally.records = count;
}

void BatchReader::list_chunks(Batch& batch, std::vector<Extent>& room) const {
  room.clear();
  for (std::uint32_t at = 0; at < batch.bytes.end; at = room.back().end) {
    room.push_back({at, static_cast<std::uint32_t>(
                            std::min<std::uint64_t>(at + *format_.chunk_size, batch.bytes.end))});
  }
  batch.records = room;
  batch.tally = {.records = room.size(), .lines = room.size()};
}

}  // namespace vkmr
