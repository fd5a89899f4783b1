#include "input/plain_lines.hpp"

#include <vector>

#include "base/task_group.hpp"
#include "input/decode.hpp"
#include "input/line_error.hpp"

namespace vkmr {

std::optional<Digest> read_line_plainly(ByteStream& stream, const InputFormat& format,
                                        const Hasher& hasher, std::uint64_t lines_before,
                                        Tally& found, const std::atomic<bool>& cancelled) {
  LineHasher line(format, hasher.start_leaf());
  // The last bytes of the record, not yet hashed.
  std::vector<std::uint8_t> kept;
  const auto pass_on = [&] {
    if (cancelled) throw Cancelled();
    at_line(lines_before, [&] { line.feed(kept); });
    kept.clear();
  };

  const Framing framing = format.framing();
  for (std::uint64_t size = 0; size != format.chunk_size && !stream.peek().empty(); ++size) {
    const std::uint8_t byte = stream.peek().front();
    stream.skip(1);
    if (!format.chunk_size && byte == framing.separator) {
      if (framing.drops_cr && !kept.empty() && kept.back() == '\r') {
        kept.pop_back();
        ++found.dropped_crs;
      }
      break;
    }
    if (kept.size() == 4 * kKiB) pass_on();
    kept.push_back(byte);
  }
  pass_on();

  const auto leaf = at_line(lines_before, [&] { return line.finish(); });
  found += {.records = leaf ? 1U : 0U, .lines = 1};
  return leaf;
}

}  // namespace vkmr
