#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <memory>
#include <optional>

#include "input/batch.hpp"
#include "input/batch_source.hpp"
#include "input/bytes/byte_input.hpp"
#include "input/plain_lines.hpp"

namespace vkmr {

/// The lines or chunks of some bytes, after any byte order mark. A file is read at several
/// places at once; a pipe by one thread at a time.
class LineSource final : public BatchSource {
 public:
  LineSource(ByteInput input, const Spec& spec);

  /// Passes over up to `count` lines before any record is taken. Returns how many there were.
  std::uint64_t skip_lines(std::uint64_t count);

  std::optional<PlainRecord> next_record(const Hasher& hasher) override;
  std::uint64_t skip_records(std::uint64_t count) override;
  std::unique_ptr<BatchSource> twin() override;
  [[nodiscard]] bool has_random_access() const override { return input_.storage() != nullptr; }
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override;

  /// A filter may be added to the input until the first record is taken.
  [[nodiscard]] ByteInput& input() { return input_; }
  [[nodiscard]] std::uint64_t short_chunk_size() const override;

  [[nodiscard]] ReadProgress progress() const override {
    return {std::min(input_.streamed_bytes() + claimed_, input_.size().value_or(UINT64_MAX)),
            input_.size()};
  }

 private:
  Filler claim(BatchRoom& room) override;
  [[nodiscard]] bool claimed_quickly() const override { return !waited_for_stream_; }
  std::function<void()> bookmark_claims() override;
  bool jump_claims(std::uint64_t offset) override;
  void interrupt() override;

  Filler claim_stored(BatchRoom& room);
  Filler claim_streamed(BatchRoom& room);
  void read_stored(BatchRoom& room, Batch& batch, std::uint64_t offset, bool looks_back);
  Digest hash_counted_record(const Hasher* hasher, std::uint64_t offset);
  void read_last_record(const BatchRoom& room, Batch& batch, ByteStream& stream) const;
  void list_records(BatchRoom& room, Batch& batch) const;
  /// Hashes the next line or chunk of `stream`, of any length, and adds it to `found`. Returns
  /// nothing for a skipped line or at the end. Without a hasher, the record is only checked.
  std::optional<Digest> hash_next_record(ByteStream& stream, const Hasher* hasher,
                                         Tally& found) const;
  /// Counts whole batches until the tally is close to `end` records, but not past it.
  void skip_batches(std::uint64_t end);
  /// Moves the stream past the records that batches have taken from storage.
  void catch_up_with_claims();

  /// How many bytes of input go into one batch.
  [[nodiscard]] std::uint64_t stride(const BatchRoom& room) const;
  [[nodiscard]] bool chunks_outgrow(const BatchRoom& room) const {
    return spec_.chunk_size > room.buffer.size();
  }

  ByteInput input_;
  Spec spec_;
  PlainLineReader plain_reader_;
  /// The bytes of storage, after the stream's position, that batches have taken. A batch has the
  /// lines that start in its bytes, so the last of them may go on beyond.
  std::atomic<std::uint64_t> claimed_ = 0;
  /// Whether the last batch took several reads, because the writer had not got that far.
  bool waited_for_stream_ = false;
};

}  // namespace vkmr
