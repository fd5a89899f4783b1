#pragma once

#include <optional>
#include <vector>

#include "dataset/read_input.hpp"
#include "input/bytes/utf16.hpp"
#include "input/sniff.hpp"

namespace vkmr {

/// Small pieces are gathered up to this size first, since starting threads for less is a waste.
inline constexpr std::size_t kGatheredBytes = 4 * kMiB;

/// One input whose bytes the caller hands over, in pieces that may end anywhere. It gives the same
/// records as read_input() would, as a series of BatchSources. An unfinished record stays in
/// memory, and so does all of a JSON text or a block.
class PushedBytes {
 public:
  explicit PushedBytes(const Spec& spec) : spec_(spec), unseen_header_(spec.header_lines) {}

  /// Large pieces are read where they lie.
  void push(Bytes piece, const RecordConsumer& consume);
  /// Passes on all whole records.
  void flush(const RecordConsumer& consume);
  /// Passes on the rest, as the end of the input.
  void finish(const RecordConsumer& consume);

 private:
  void strip_byte_order_mark();
  void look_for_document(Bytes piece);
  [[nodiscard]] bool awaits_mark() const { return spec_.forgiving() && !mark_; }
  /// The size of the whole records in the held bytes and `piece`, taken together.
  [[nodiscard]] std::size_t whole_records_with(Bytes piece) const;
  void gather(Bytes piece, const RecordConsumer& consume);
  void pass_on(std::size_t size, Bytes piece, const RecordConsumer& consume);

  Spec spec_;
  std::optional<ByteOrderMark> mark_;
  std::optional<Utf16Decoder> utf16_;
  /// The bytes that have not been passed on yet. They begin at the start of a record.
  std::vector<std::uint8_t> held_;
  std::uint64_t lines_ = 0;
  std::uint64_t unseen_header_;
  /// What is_one_document() says. It is unset until a byte follows the header and white space.
  std::optional<bool> is_document_;
};

}  // namespace vkmr
