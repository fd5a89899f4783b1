#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "input/batch.hpp"
#include "input/input.hpp"
#include "input/ledger.hpp"

namespace vkmr {

/// The host lists and hashes the lines of a batch at up to 44 bytes each, and a line may have a
/// single byte. So it splits no more than this at a time, whatever the batch size.
inline constexpr std::size_t kMaxListedBytes = 2 * kMiB;

/// Cuts an input into batches for one run of an engine, on as many threads as call it. A file is
/// read at several places at once; a pipe by one thread at a time.
///
/// Each batch goes through next(), hash_last_record(), report(), records_before() and
/// note_hashed(). Reporting before hashing spares later batches the wait for a long record.
class BatchReader {
 public:
  /// `scheme` hashes the records that run past a buffer. Without one they are only counted.
  BatchReader(Input& input, std::size_t batch_size, const Scheme* scheme);

  /// How many threads would get a batch, of `wanted` or else of one for each processor.
  [[nodiscard]] unsigned useful_threads(std::optional<unsigned> wanted) const;

  /// Reads into `buffer`, which has the batch size and kRecordMargin on either side. The batch's
  /// records lie in `room`. Returns nothing at the end, or if the input is paused.
  std::optional<Batch> next(std::uint8_t* buffer, std::vector<Extent>& room);
  /// Sets the batch's last leaf, if it has one.
  void hash_last_record(Batch& batch);
  /// Takes the batch's tally, once that is complete.
  void report(const Batch& batch) { ledger_.enter(batch.sequence, batch.tally); }
  /// Waits until all earlier batches are reported.
  std::uint64_t records_before(const Batch& batch) {
    return ledger_.before(batch.sequence).records;
  }
  /// Counts the batch as finished work.
  void note_hashed(const Batch& batch) { input_.add_hashed_bytes(batch.input_size); }

  /// Makes all calls throw Cancelled soon.
  void cancel();
  /// Tells the input what this run has found.
  void finish();

 private:
  /// A batch as it was read. Its last record may be bad, but earlier lines have the first word.
  struct RawBatch;

  bool read_stored(std::uint8_t* buffer, RawBatch& raw);
  bool read_streamed(std::uint8_t* buffer, RawBatch& raw);
  void read_last_record(ByteStream& stream, RawBatch& raw);
  [[nodiscard]] std::uint32_t whole_records_in(Bytes bytes) const;
  void decode(std::uint8_t* buffer, Batch& batch, std::vector<Extent>& room) const;
  void list_chunks(Batch& batch, std::vector<Extent>& room) const;

  Input& input_;
  const InputFormat& format_;
  const Scheme* scheme_;
  /// Whether every record is a chunk too large for the buffer.
  bool streams_all_;
  /// The input bytes from one batch to the next.
  std::uint64_t stride_;
  Ledger ledger_;
  std::mutex mutex_;
  std::uint64_t next_sequence_ = 0;
  bool stream_failed_ = false;
  /// Found after their batches were counted.
  std::atomic<std::uint64_t> late_crs_ = 0;
};

}  // namespace vkmr
