#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "input/batch_source.hpp"
#include "input/bytes/utf16.hpp"
#include "input/sniff.hpp"

namespace vkmr {

/// Small pieces are gathered up to this size before an engine gets them, to repay its threads.
inline constexpr std::size_t kGatheredBytes = 4 * kMiB;

/// One input whose bytes the caller hands over, in pieces that may end anywhere. It gives the same
/// records as read_input() would, as a series of BatchSources. An unfinished record stays in
/// memory.
class PushedBytes {
 public:
  using Consumer = std::function<void(BatchSource&)>;

  explicit PushedBytes(const InputFormat& format) : format_(format) {}

  /// Large pieces are read where they lie.
  void push(Bytes piece, const Consumer& consume);
  /// Passes on all whole records.
  void flush(const Consumer& consume);
  /// Passes on the rest, as the end of the input.
  void finish(const Consumer& consume);

 private:
  void strip_byte_order_mark();
  [[nodiscard]] bool awaits_mark() const { return format_.forgiving() && !mark_; }
  /// How many bytes are whole records, of those held and then `piece`.
  [[nodiscard]] std::size_t whole_records_with(Bytes piece) const;
  void gather(Bytes piece, const Consumer& consume);
  void pass_on(std::size_t size, Bytes piece, const Consumer& consume);

  InputFormat format_;
  std::optional<ByteOrderMark> mark_;
  std::optional<Utf16Decoder> utf16_;
  /// From the start of a record.
  std::vector<std::uint8_t> held_;
  std::uint64_t lines_ = 0;
};

}  // namespace vkmr
