#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "hash/hasher.hpp"
#include "input/batch_order.hpp"
#include "spec/spec.hpp"

namespace vkmr {

/// What the bytes of a batch are.
enum class Content {
  /// Whole lines of text as they were read. The engine finds the records.
  lines,
  /// Decoded records, with one spare byte after each.
  decoded,
  /// Records with nothing between them.
  chunks,
  /// Ready-made leaves with nothing between them.
  leaves,
};

/// Listing and hashing a record takes up to 44 bytes of memory, even if it has a single byte. So
/// the host lists at most this many bytes of records at a time, whatever the batch size.
inline constexpr std::size_t kMaxListedBytes = 2 * kMiB;

/// Where one thread of an engine wants its next batch.
struct BatchRoom {
  /// It has kRecordMargin spare bytes on either side.
  MutableBytes buffer;
  /// It hashes records that do not fit the buffer. If null, they are only checked and counted.
  const Hasher* hasher = nullptr;
  /// How many threads of the run take batches.
  unsigned readers = 1;
  /// The list of a batch's records goes here. It grows as needed, and is reused.
  std::vector<Extent> extents;
};

/// Consecutive records in a BatchRoom.
struct Batch {
  Ticket ticket;
  Content content = Content::leaves;
  /// This matters only for Content::lines.
  Framing framing;
  Extent bytes{};
  /// Where the records or leaves lie. Lines have none until they are split.
  std::span<const Extent> records;
  /// Gives the leaf of one more record, which does not fit the buffer. It may have to read and
  /// hash for long. That record is counted already, so later batches need not wait for it.
  std::function<Digest()> last_leaf;
  /// The counts so far. For Content::lines, those in `bytes` are added by count_lines().
  Tally tally;

  /// Lines stay uncounted until an engine has found their records and passed the count on.
  void count_lines(const Tally& found) {
    tally += found;
    ticket.count(tally);
  }
};

/// Ordinary memory for a batch, with its margins. Pages that stay unused cost nothing.
class BatchBuffer {
 public:
  // libc++ has make_unique_for_overwrite only from version 16.
  explicit BatchBuffer(std::size_t size) : memory_(new std::uint8_t[size + 2 * kRecordMargin]) {}

  [[nodiscard]] std::uint8_t* data() const { return memory_.get() + kRecordMargin; }

 private:
  std::unique_ptr<std::uint8_t[]> memory_;
};

}  // namespace vkmr
