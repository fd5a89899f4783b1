#include "input/suspicion.hpp"

#include <algorithm>
#include <bit>

#include "base/hex.hpp"
#include "base/text.hpp"
#include "input/block.hpp"
#include "input/compression.hpp"
#include "input/hash_list.hpp"
#include "input/utf16_guess.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kAbsent = std::string_view::npos;

bool has(std::string_view text, char byte) { return text.find(byte) != kAbsent; }

std::string_view take_line(std::string_view& text, char separator = '\n') {
  const std::string_view line = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

struct ByteKinds {
  bool nul;
  /// Other than NUL, white space and ESC.
  bool control;
  bool high;
};

ByteKinds kinds_in(std::string_view text) {
  // Without branches, so that it vectorises: many small files are mostly head.
  std::uint8_t least = 0xff;
  std::uint8_t controls = 0;
  std::uint8_t all_bits = 0;
  for (const std::uint8_t byte : bytes_of(text)) {
    least = std::min(least, byte);
    all_bits |= byte;
    const auto is_in = [byte](std::uint8_t first, std::uint8_t count) {
      return static_cast<std::uint8_t>(static_cast<std::uint8_t>(byte - first) < count ? 1 : 0);
    };
    controls |= static_cast<std::uint8_t>(is_in(1, 8) | is_in(0x0e, 13) | is_in(0x1c, 4));
  }
  return {least == 0, controls != 0, all_bits >= 0x80};
}

bool is_utf8(std::string_view head) {
  // The head may end within a character.
  return utf8_prefix_size(head) + (head.size() == kHeadSize ? 3 : 0) >= head.size();
}

/// Text in Latin-1 is not UTF-8, and some text has controls between its fields. Binary has both.
bool is_binary(std::string_view head, ByteKinds kinds, bool nul_is_text) {
  return (kinds.nul && !nul_is_text) || (kinds.control && kinds.high && !is_utf8(head));
}

/// Whether it is entries with a length of two bytes before each, as in a log's tile.
bool is_entry_bundle(std::string_view head) {
  constexpr std::size_t kMostEntries = 256;
  // The lengths that text spells are so large that few fit the head.
  constexpr std::size_t kLeastEntriesOfMore = 16;
  const Bytes bytes = bytes_of(head);
  std::size_t at = 0;
  std::size_t entries = 0;
  for (; at + 2 <= bytes.size() && entries < kMostEntries; ++entries) {
    const std::size_t size = std::size_t{bytes[at]} << 8 | bytes[at + 1];
    if (size == 0) return false;
    at += 2 + size;
  }
  if (bytes.size() < kHeadSize) return entries > 0 && at == bytes.size();
  return at + 2 > bytes.size() && entries >= kLeastEntriesOfMore;
}

Suspicion kind_of_binary(std::string_view head) {
  return is_entry_bundle(head) ? Suspicion::entry_bundle : Suspicion::binary;
}

/// Where a line of UTF-16 follows 8-bit text, as after PowerShell's `>>`.
std::optional<std::size_t> start_of_appended_utf16(std::string_view head) {
  constexpr std::size_t kSample = 256;
  std::string_view before = head.substr(0, head.find('\0'));
  // In most scripts, the first NUL is half of the first line end of the UTF-16.
  for (int tries = 0; tries < 2 && has(before, '\n'); ++tries) {
    before = before.substr(0, before.rfind('\n'));
    const std::size_t start = before.size() + 1;
    if (!kinds_in(before).control && utf16_order_of(head.substr(start, kSample))) return start;
  }
  return std::nullopt;
}

std::optional<Suspicion> suspect_utf16(std::string_view head, ByteKinds kinds) {
  const auto order = utf16_order_of(head);
  // From the middle of a line end on, UTF-16LE also reads as UTF-16BE.
  if (const auto start = kinds.nul ? start_of_appended_utf16(head) : std::nullopt) {
    if (*start % 2 == 0 || order != std::endian::little) return Suspicion::appended_utf16;
  }
  if (!order) return std::nullopt;
  return order == std::endian::big ? Suspicion::unmarked_utf16be : Suspicion::unmarked_utf16le;
}

std::optional<Suspicion> suspect_bytes(std::string_view head, ByteKinds kinds, const Spec& spec) {
  if (!kinds.nul && !kinds.control && (!kinds.high || has(head, '\n') || is_utf8(head)))
    return std::nullopt;
  const bool may_be_records = kinds.nul && !kinds.control && !has(head, '\n') &&
                              head.front() != '\0' &&
                              head.find(std::string_view("\0\0", 2)) == kAbsent && is_utf8(head);
  // Any NUL-ended text also reads as some UTF-16. That is more likely only for many single letters.
  constexpr std::size_t kLeastLetters = 5;
  const auto nuls = static_cast<std::size_t>(std::count(head.begin(), head.end(), '\0'));
  if (may_be_records && (nuls < kLeastLetters || 2 * nuls != head.size()))
    return Suspicion::nuls_without_lines;
  if (const auto utf16 = suspect_utf16(head, kinds)) return spec.exact ? std::nullopt : utf16;
  const bool is_bundle = kinds.control && is_entry_bundle(head);
  return is_bundle || is_binary(head, kinds, false) ? std::optional(kind_of_binary(head))
                                                    : std::nullopt;
}

bool is_hash(std::string_view text) {
  if (text.starts_with("0x")) text.remove_prefix(2);
  return text.size() == 2 * sizeof(Digest) && hex_prefix_size(text) == text.size();
}

bool has_long_hex(std::string_view line) {
  constexpr std::size_t kMoreThanAnyWord = 12;
  for (; !line.empty(); line.remove_prefix(1)) {
    if (hex_prefix_size(line.substr(0, kMoreThanAnyWord)) == kMoreThanAnyWord) return true;
  }
  return false;
}

/// Blank or words, and not a hash in some other form, a damaged one, or the mark of a missing one.
bool is_like_header(std::string_view line) {
  const std::string value = lower_case(bare_value(line));
  if (value.empty()) return true;
  constexpr std::array<std::string_view, 5> kMissing{"null", "none", "nan", "undefined", "\"\""};
  const bool is_number = value.front() >= '0' && value.front() <= '9';
  const bool is_code = !has(value, ' ') && value.find_first_of("+/=:") != kAbsent;
  return !is_number && !is_code && hex_prefix_size(value) < value.size() &&
         std::find(kMissing.begin(), kMissing.end(), value) == kMissing.end();
}

/// One a line, with one line of words before them at most, or in a JSON array.
bool is_hash_list(std::string_view text, bool is_cut) {
  const bool is_array = trimmed(text).starts_with('[');
  const char separator = is_array ? ',' : '\n';
  if (is_array) text = text.substr(0, text.rfind(']')).substr(text.find('[') + 1);
  if (is_cut) text = text.substr(0, text.rfind(separator));
  std::size_t hashes = 0;
  std::size_t others = 0;
  while (!text.empty()) {
    const std::string_view value = bare_value(take_line(text, separator));
    if (is_hash(value)) {
      ++hashes;
    } else if (!value.empty() && (hashes > 0 || others++ > 0)) {
      return false;
    }
  }
  return hashes > others;
}

bool is_hex_block(std::string_view text) {
  constexpr std::size_t kEnoughDigits = 2 * (sizeof(BlockHeader) + 52);
  const std::string_view digits =
      text.substr(std::min(text.find_first_not_of(" \t\r\n\""), text.size()), kEnoughDigits);
  return hex_prefix_size(digits) == kEnoughDigits && starts_as_block(from_hex(digits));
}

std::optional<Suspicion> suspect_text(std::string_view head, const Spec& spec) {
  const bool is_cut = head.size() == kHeadSize;
  for (std::uint64_t line = 0; line < spec.header_lines && !head.empty(); ++line) {
    if (is_hash(bare_value(take_line(head))) && holds_leaves(spec.encoding))
      return Suspicion::hash_in_header;
  }
  if (is_hex_block(head)) return Suspicion::block;
  if (spec.encoding != Encoding::txid && trimmed(head).starts_with('{') &&
      head.find("\"merkleroot\"") != kAbsent && head.find("\"tx\"") != kAbsent) {
    return Suspicion::block_json;
  }
  if (spec.encoding != Encoding::text || !spec.types.empty()) return std::nullopt;
  if (is_hash_list(head, is_cut)) return Suspicion::hash_list;
  const std::size_t prefix = head.substr(0, 256).find("0x");
  if (prefix != kAbsent && hex_prefix_size(head.substr(prefix + 2, 41)) == 40)
    return Suspicion::untyped_addresses;
  return std::nullopt;
}

Suspicion suspicion_of(Compression compression, const Spec& spec) {
  if (compression == Compression::xz) return Suspicion::xz;
  if (compression == Compression::bzip2) return Suspicion::bzip2;
  if (compression == Compression::zip) return Suspicion::zip;
  if (spec.decompresses) return Suspicion::compressed_twice;
  return compression == Compression::gzip ? Suspicion::gzip : Suspicion::zstd;
}

}  // namespace

std::optional<Suspicion> suspect(std::string_view head, const Spec& spec) {
  // The bytes of an archive may well be what is meant, unless it was to be decompressed.
  if (spec.chunk_size && !spec.decompresses) return std::nullopt;
  if (const auto compression = compression_of(head)) return suspicion_of(*compression, spec);
  if (spec.chunk_size || spec.encoding == Encoding::block) return std::nullopt;
  if (starts_as_block(bytes_of(head))) return Suspicion::block;
  const ByteKinds kinds = kinds_in(head);
  if (spec.nul_separated) {
    // Few records end in a line end, and UTF-16 has a NUL beside each of those.
    const bool has_wide_lines = head.find(std::string_view("\0\n\0", 3)) != kAbsent;
    if (const auto utf16 = has_wide_lines ? suspect_utf16(head, kinds) : std::nullopt) return utf16;
    if (is_binary(head, kinds, true)) return kind_of_binary(head);
    if (is_entry_bundle(head) && head.front() == '\0') return Suspicion::entry_bundle;
    return has(head, '\n') && !kinds.nul ? std::optional(Suspicion::lines_without_nuls)
                                         : std::nullopt;
  }
  if (const auto suspicion = suspect_bytes(head, kinds, spec)) return suspicion;
  // The LF of a CRLF may lie just past the head.
  if (!has(head, '\n') && head.find('\r') < kHeadSize - 1) return Suspicion::cr_line_ends;
  if (spec.exact) return std::nullopt;
  if (kinds.high && head.find(kByteOrderMark) != kAbsent) return Suspicion::inner_byte_order_mark;
  return suspect_text(head, spec);
}

std::uint64_t lines_like_header(std::string_view head, const Spec& spec) {
  std::uint64_t lines = 0;
  for (; !head.empty(); ++lines) {
    const std::string_view line = take_line(head, static_cast<char>(spec.framing().separator));
    if (has_long_hex(line) || line.starts_with('[') || line.starts_with('{')) return lines;
    if (!is_like_header(line)) return 0;
  }
  return 0;
}

}  // namespace vkmr
