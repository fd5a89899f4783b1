#include "input/line_source.hpp"

#include <utility>

#include "base/task_group.hpp"
#include "input/batch.hpp"
#include "input/chunks.hpp"
#include "input/decode.hpp"
#include "input/line_error.hpp"
#include "input/lines.hpp"

namespace vkmr {
namespace {

Content content_of(const Spec& spec) {
  if (spec.chunk_size) return Content::chunks;
  if (spec.encoding == Encoding::text) return Content::lines;
  return holds_leaves(spec.encoding) ? Content::leaves : Content::decoded;
}

/// The size of the whole records at the start of `bytes`. Chunks are only ever read whole.
std::size_t whole_records_in(Bytes bytes, const Spec& spec) {
  return spec.chunk_size ? bytes.size() : whole_lines_in(bytes, spec.framing());
}

void decode_lines(BatchRoom& room, Batch& batch, const Spec& spec) {
  std::uint8_t* const buffer = room.buffer.data();
  Framing every_line = spec.framing();
  every_line.keeps_empty = true;
  const std::span<Extent> lines =
      split_lines(buffer, batch.bytes, every_line, room.extents, batch.tally);

  const std::uint32_t gap = batch.content == Content::decoded ? 1 : 0;
  std::uint32_t end = 0;
  std::size_t count = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Bytes line{buffer + lines[i].begin, lines[i].size()};
    const auto size = at_line(i, [&] { return decode_line(line, spec, buffer + end); });
    if (!size) continue;
    lines[count] = {end, end + static_cast<std::uint32_t>(*size)};
    end = lines[count++].end + gap;
  }
  batch.bytes = {0, end};
  batch.records = lines.first(count);
  batch.tally.records = count;
}

}  // namespace

LineSource::LineSource(ByteInput input, const Spec& spec)
    : BatchSource(content_of(spec), spec.framing()),
      input_(std::move(input)),
      spec_(spec),
      plain_reader_(spec_, cancelled()) {}

std::uint64_t LineSource::skip_lines(std::uint64_t count) {
  std::uint64_t skipped = 0;
  for (; skipped < count && !input_.stream().peek().empty(); ++skipped) {
    input_.stream().read_line(spec_.framing().separator, [&](Bytes piece) {
      if (spec_.forgiving()) refuse_nul(piece);
    });
  }
  count_outside_batches({.lines = skipped});
  return skipped;
}

std::optional<PlainRecord> LineSource::next_record(const Hasher& hasher) {
  catch_up_with_claims();
  while (!input_.stream().peek().empty()) {
    Tally found;
    const auto record = plain_reader_.read(input_.stream(), hasher, tally().lines, found);
    count_outside_batches(found);
    if (record) return record;
  }
  return std::nullopt;
}

std::uint64_t LineSource::skip_records(std::uint64_t count) {
  const std::uint64_t before = tally().records;
  const auto skipped = [&] { return tally().records - before; };
  if (!spec_.chunk_size) skip_batches(before + std::min(count, UINT64_MAX - before));
  catch_up_with_claims();
  ByteStream& stream = input_.stream();
  if (const auto size = spec_.chunk_size) {
    const std::uint64_t chunks =
        divide_up(stream.discard(std::min(count, UINT64_MAX / *size) * *size), *size);
    count_outside_batches({.records = chunks, .lines = chunks});
    return chunks;
  }
  while (skipped() < count && !stream.peek().empty()) {
    // Counting on from the earlier lines gives an error its true line number.
    const std::uint64_t lines_before = tally().lines;
    Tally found{.lines = lines_before};
    hash_next_record(stream, nullptr, found);
    found.lines -= lines_before;
    count_outside_batches(found);
  }
  return skipped();
}

void LineSource::skip_batches(std::uint64_t end) {
  constexpr std::size_t kLargestBatch = 256 * kKiB;
  constexpr std::size_t kSmallestBatch = 32 * kKiB;
  const BatchBuffer buffer(kLargestBatch);
  BatchRoom room;
  while (end - tally().records >= kSmallestBatch) {
    // A batch has at most as many records as bytes, so one of this size cannot go too far.
    room.buffer = {buffer.data(), std::min<std::uint64_t>(end - tally().records, kLargestBatch)};
    std::optional<Batch> batch = next(room);
    if (!batch) break;
    if (batch->content == Content::lines) {
      Tally found;
      split_lines(buffer.data(), batch->bytes, batch->framing, room.extents, found);
      batch->count_lines(found);
    }
    // The line that runs past the batch may hold a NUL, or a CR to count.
    if (batch->last_leaf) batch->last_leaf();
  }
  throw_failure();
}

std::uint64_t LineSource::short_chunk_size() const {
  const Storage* const storage = input_.storage();
  const std::uint64_t size = storage != nullptr ? storage->size() : input_.stream().fetched();
  return size % spec_.chunk_size.value_or(1);
}

std::unique_ptr<BatchSource> LineSource::twin() {
  catch_up_with_claims();
  auto second = std::make_unique<LineSource>(input_.twin(), spec_);
  second->count_outside_batches(tally());
  return second;
}

void LineSource::catch_up_with_claims() {
  if (claimed_ == 0) return;
  input_.stream().discard(claimed_.exchange(0) - (spec_.chunk_size ? 0 : 1));
  if (!spec_.chunk_size) input_.stream().read_line(spec_.framing().separator, [](Bytes) {});
}

std::optional<std::uint64_t> LineSource::remaining() const {
  const ByteStream& stream = input_.stream();
  if (has_random_access()) return input_.storage()->size() - stream.position() - claimed_;
  if (stream.source_ended()) return stream.buffered().size();
  return std::nullopt;
}

std::function<void()> LineSource::bookmark_claims() {
  if (!has_random_access()) return nullptr;
  return [this, claimed = claimed_.load()] { claimed_ = claimed; };
}

bool LineSource::jump_claims(std::uint64_t offset) {
  if (!has_random_access() || offset <= input_.stream().position() ||
      offset > input_.storage()->size())
    return false;
  claimed_ = offset - input_.stream().position();
  return true;
}

void LineSource::interrupt() {
  if (!has_random_access()) input_.stream().cancel();
}

std::uint64_t LineSource::stride(const BatchRoom& room) const {
  const std::uint64_t size = room.buffer.size();
  if (spec_.encoding != Encoding::text) return std::min<std::uint64_t>(size, kMaxListedBytes);
  if (!spec_.chunk_size) return size;
  return *spec_.chunk_size * chunks_per_batch(room, *spec_.chunk_size);
}

BatchSource::Filler LineSource::claim(BatchRoom& room) {
  return has_random_access() ? claim_stored(room) : claim_streamed(room);
}

BatchSource::Filler LineSource::claim_stored(BatchRoom& room) {
  const std::uint64_t offset = input_.stream().position() + claimed_;
  const std::uint64_t left = input_.storage()->size() - offset;
  if (const std::size_t count =
          spec_.chunk_size ? long_chunks_to_take(room, *spec_.chunk_size, left) : 0) {
    claimed_ += count * *spec_.chunk_size;
    return [this, &room, offset, count](Batch& batch) {
      hash_long_chunks(*input_.storage(), offset, *spec_.chunk_size, count, room, batch,
                       cancelled());
    };
  }

  const std::uint64_t size = std::min(stride(room), left);
  if (size == 0) return nullptr;
  // The byte before the batch tells whether a line starts at its first byte.
  const bool looks_back = !spec_.chunk_size && claimed_ > 0;
  claimed_ += size;
  return [this, &room, offset, size, looks_back](Batch& batch) {
    batch.ticket.input_size = size;
    if (!spec_.chunk_size) batch.ticket.input_end = offset + size;
    read_stored(room, batch, offset, looks_back);
  };
}

void LineSource::read_stored(BatchRoom& room, Batch& batch, std::uint64_t offset, bool looks_back) {
  const std::uint64_t size = batch.ticket.input_size;
  std::uint8_t* const buffer = room.buffer.data();
  Extent& bytes = batch.bytes;
  if (!chunks_outgrow(room)) {
    const std::size_t before = looks_back ? 1 : 0;
    const MutableBytes read{buffer - before, size + before};
    input_.storage()->read_at(offset - before, read);
    if (looks_back) {
      const std::size_t first = text_of(read).find(static_cast<char>(spec_.framing().separator));
      if (first == std::string_view::npos) return;
      bytes.begin = static_cast<std::uint32_t>(first);
    }
    const Bytes rest{buffer + bytes.begin, size - bytes.begin};
    bytes.end = bytes.begin + static_cast<std::uint32_t>(whole_records_in(rest, spec_));
  }
  const std::uint64_t last_record = offset + bytes.end;
  const std::uint64_t left_over = size - bytes.end;
  list_records(room, batch);

  // Two or more bytes cannot be a blank line, so the record is counted now and hashed later.
  if (spec_.encoding == Encoding::text && left_over > 1) {
    batch.tally += {.records = 1, .lines = 1};
    batch.last_leaf = [this, hasher = room.hasher, last_record] {
      return hash_counted_record(hasher, last_record);
    };
  } else if (left_over > 0) {
    ByteStream rest(storage_source(*input_.storage(), last_record));
    read_last_record(room, batch, rest);
  }
}

Digest LineSource::hash_counted_record(const Hasher* hasher, std::uint64_t offset) {
  ByteStream rest(storage_source(*input_.storage(), offset));
  Tally found;
  const auto leaf = hash_next_record(rest, hasher, found);
  if (!leaf) throw InputError("the file changed while it was read");
  if (found.dropped_crs > 0) count_outside_batches({.dropped_crs = found.dropped_crs});
  return *leaf;
}

BatchSource::Filler LineSource::claim_streamed(BatchRoom& room) {
  ByteStream& stream = input_.stream();
  const std::uint64_t start = stream.position();
  const std::uint64_t earlier_reads = stream.reads();
  const Bytes read =
      room.buffer.first(chunks_outgrow(room) ? 0 : stream.fill(room.buffer.first(stride(room))));
  waited_for_stream_ = stream.reads() - earlier_reads != 1;
  const auto whole = static_cast<std::uint32_t>(whole_records_in(read, spec_));
  stream.unread(read.subspan(whole));
  if (whole > 0) {
    return [this, &room, whole](Batch& batch) {
      batch.ticket.input_size = whole;
      batch.bytes = {0, whole};
      list_records(room, batch);
    };
  }

  if (stream.peek().empty()) return nullptr;
  Batch alone;
  read_last_record(room, alone, stream);
  return [leaf = alone.last_leaf, found = alone.tally,
          size = stream.position() - start](Batch& batch) {
    batch.ticket.input_size = size;
    batch.last_leaf = leaf;
    batch.tally = found;
  };
}

void LineSource::read_last_record(const BatchRoom& room, Batch& batch, ByteStream& stream) const {
  if (const auto leaf = hash_next_record(stream, room.hasher, batch.tally)) {
    batch.last_leaf = [ready = *leaf] { return ready; };
  }
}

std::optional<Digest> LineSource::hash_next_record(ByteStream& stream, const Hasher* hasher,
                                                   Tally& found) const {
  if (stream.peek().empty()) return std::nullopt;
  LineDecoder decoder(spec_);
  const std::unique_ptr<LeafStream> leaf = hasher != nullptr ? hasher->start_leaf() : nullptr;
  const auto feed = [&](Bytes piece) {
    if (cancelled()) throw Cancelled();
    const Bytes decoded = at_line(found.lines, [&] { return decoder.feed(piece); });
    if (leaf) leaf->update(decoded);
  };

  if (spec_.chunk_size) {
    stream.read_count(*spec_.chunk_size, feed);
  } else {
    // A CR at the end of a piece is held back until it is known whether the line ends there.
    const Framing framing = spec_.framing();
    bool holds_cr = false;
    const bool ended = stream.read_line(framing.separator, [&](Bytes piece) {
      if (framing.refuses_nul) refuse_nul(piece);
      if (holds_cr) feed(bytes_of("\r"));
      holds_cr = framing.drops_cr && piece.back() == '\r';
      feed(piece.first(piece.size() - (holds_cr ? 1 : 0)));
    });
    if (holds_cr && ended) ++found.dropped_crs;
    if (holds_cr && !ended) feed(bytes_of("\r"));
  }

  const std::optional<Bytes> rest = at_line(found.lines, [&] { return decoder.finish(); });
  found += {.records = rest ? 1U : 0U, .lines = 1};
  if (!rest) return std::nullopt;
  if (holds_leaves(spec_.encoding)) return digest_from_bytes(*rest);
  if (!leaf) return Digest{};
  leaf->update(*rest);
  return leaf->finish();
}

void LineSource::list_records(BatchRoom& room, Batch& batch) const {
  if (spec_.chunk_size) list_chunks(room, batch, *spec_.chunk_size);
  if (spec_.encoding != Encoding::text) decode_lines(room, batch, spec_);
}

}  // namespace vkmr
