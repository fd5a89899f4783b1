#include "input/streamed_record.hpp"

#include "base/task_group.hpp"
#include "input/decode.hpp"
#include "input/line_error.hpp"
#include "input/not_text.hpp"

namespace vkmr {

std::optional<Digest> hash_next_record(ByteStream& stream, const Spec& spec, const Hasher* hasher,
                                       Tally& tally, const std::atomic<bool>& cancelled) {
  if (stream.peek().empty()) return std::nullopt;
  LineHasher line(spec, hasher != nullptr ? hasher->start_leaf() : nullptr);
  const auto feed = [&](Bytes piece) {
    if (cancelled) throw Cancelled();
    at_line(tally.lines, [&] { line.feed(piece); });
  };

  if (spec.chunk_size) {
    stream.read_count(*spec.chunk_size, feed);
  } else {
    // A CR at the end of a piece is held back until it is known whether the line ends there.
    const Framing framing = spec.framing();
    bool holds_cr = false;
    const bool ended = stream.read_line(framing.separator, [&](Bytes piece) {
      if (framing.refuses_nul) refuse_nul(piece);
      if (holds_cr) feed(bytes_of("\r"));
      holds_cr = framing.drops_cr && piece.back() == '\r';
      feed(piece.first(piece.size() - (holds_cr ? 1 : 0)));
    });
    if (holds_cr && ended) ++tally.dropped_crs;
    if (holds_cr && !ended) feed(bytes_of("\r"));
  }

  const auto result = at_line(tally.lines, [&] { return line.finish(); });
  ++tally.lines;
  if (result) ++tally.records;
  return result;
}

}  // namespace vkmr
