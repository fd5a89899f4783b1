#include "input/sniff.hpp"

#include <memory>
#include <utility>

#include "base/text.hpp"
#include "input/batch_buffer.hpp"
#include "input/bytes/utf16.hpp"

namespace vkmr {
namespace {

/// How much is read to see what kind of file this is.
constexpr std::size_t kHeadSize = 64 * kKiB;

std::string_view peek_head(ByteStream& stream) {
  const BatchBuffer head(kHeadSize);
  stream.unread({head.data(), stream.fill({head.data(), kHeadSize})});
  return text_of(stream.buffered());
}

/// Whether every other one of the first bytes is NUL, as in Latin text.
bool looks_like_utf16(std::string_view head) {
  constexpr std::size_t kSample = 8;
  if (head.size() < kSample) return false;
  for (std::size_t i = 1; i < kSample; ++i) {
    if ((head[i] == '\0') == (head[i - 1] == '\0')) return false;
  }
  return true;
}

std::optional<Suspicion> suspect(std::string_view head, const InputFormat& format) {
  if (format.chunk_size) return std::nullopt;
  if (head.starts_with("\x1f\x8b\x08")) return Suspicion::gzip;
  if (head.starts_with("\x28\xb5\x2f\xfd")) return Suspicion::zstd;
  if (head.starts_with("\xfd\x37zXZ")) return Suspicion::xz;

  const bool has_lf = head.find('\n') != std::string_view::npos;
  const bool has_nul = head.find('\0') != std::string_view::npos;
  if (format.nul_separated && has_lf && !has_nul) return Suspicion::lines_without_nuls;
  if (format.forgiving() && has_nul && !has_lf) return Suspicion::nuls_without_lines;
  if (format.forgiving() && looks_like_utf16(head)) return Suspicion::unmarked_utf16;
  // The LF of a CRLF may lie just past the head.
  if (format.has_text_lines() && !has_lf && head.find('\r') < kHeadSize - 1) {
    return Suspicion::cr_line_ends;
  }
  return std::nullopt;
}

}  // namespace

ByteOrderMark ByteOrderMark::of(std::string_view head) {
  using namespace std::string_view_literals;
  if (head.starts_with("\xff\xfe\0\0"sv) || head.starts_with("\0\0\xfe\xff"sv)) throw Utf32Error();
  if (head.starts_with("\xfe\xff")) return {2, std::endian::big};
  if (head.starts_with("\xff\xfe")) return {2, std::endian::little};
  return {head.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0};
}

Sniffed sniff(ByteInput& input, const InputFormat& format) {
  std::string_view head = peek_head(input.stream());
  const ByteOrderMark mark = format.forgiving() ? ByteOrderMark::of(head) : ByteOrderMark{};
  input.stream().skip(mark.size);
  if (mark.utf16) {
    input.filter([&](std::unique_ptr<ByteSource> units) {
      return utf16_as_utf8(std::move(units), *mark.utf16);
    });
    head = peek_head(input.stream());
  }
  return {mark, suspect(head, format)};
}

}  // namespace vkmr
