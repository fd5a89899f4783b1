#include "input/plain_lines.hpp"

#include <algorithm>
#include <array>

#include "base/task_group.hpp"
#include "input/decode.hpp"
#include "input/line_error.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kLongestKeptRecord = kMiB;

/// Hands out the text of a line in pieces. Returns whether it has dropped a CR.
template <class Handler>
bool read_text(ByteStream& stream, Framing framing, const Handler& handle) {
  // The last bytes of the line, not yet handed out.
  std::array<std::uint8_t, 4 * kKiB> text;
  std::size_t size = 0;
  for (Bytes ahead = stream.peek(); !ahead.empty(); ahead = stream.peek()) {
    for (std::size_t i = 0; i < ahead.size(); ++i) {
      if (ahead[i] == framing.separator) {
        stream.skip(i + 1);
        const bool drops_cr = framing.drops_cr && size > 0 && text[size - 1] == '\r';
        handle(Bytes(text).first(drops_cr ? size - 1 : size));
        return drops_cr;
      }
      if (ahead[i] == '\0' && framing.refuses_nul) throw nul_error();
      if (size == text.size()) {
        handle(text);
        size = 0;
      }
      text[size++] = ahead[i];
    }
    stream.skip(ahead.size());
  }
  handle(Bytes(text).first(size));
  return false;
}

template <class Handler>
void read_chunk(ByteStream& stream, std::uint64_t left, const Handler& handle) {
  while (left > 0 && !stream.peek().empty()) {
    const auto size = static_cast<std::size_t>(std::min<std::uint64_t>(left, stream.peek().size()));
    handle(stream.peek().first(size));
    stream.skip(size);
    left -= size;
  }
}

}  // namespace

std::optional<PlainRecord> PlainLineReader::read(ByteStream& stream, const Hasher& hasher,
                                                 std::uint64_t lines_before, Tally& found) {
  LineDecoder decoder(spec_);
  std::unique_ptr<LeafStream> long_leaf;
  record_.clear();
  const auto keep = [&](Bytes decoded) {
    record_.insert(record_.end(), decoded.begin(), decoded.end());
    if (!long_leaf && record_.size() <= kLongestKeptRecord) return;
    if (!long_leaf) long_leaf = hasher.start_leaf();
    long_leaf->update(record_);
    record_.clear();
  };
  const auto decode = [&](Bytes text) {
    if (cancelled_) throw Cancelled();
    keep(at_line(lines_before, [&] { return decoder.feed(text); }));
  };

  if (spec_.chunk_size) {
    read_chunk(stream, *spec_.chunk_size, decode);
  } else if (read_text(stream, spec_.framing(), decode)) {
    ++found.dropped_crs;
  }
  const std::optional<Bytes> rest = at_line(lines_before, [&] { return decoder.finish(); });
  found += {.records = rest ? 1U : 0U, .lines = 1};
  if (!rest) return std::nullopt;
  if (holds_leaves(spec_.encoding)) return PlainRecord{.leaf = digest_from_bytes(*rest)};
  keep(*rest);
  return long_leaf ? PlainRecord{.leaf = long_leaf->finish()} : PlainRecord{.bytes = record_};
}

}  // namespace vkmr
