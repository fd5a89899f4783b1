#include "input/utf16_guess.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/text.hpp"

namespace vkmr {
namespace {

/// Neither a control, nor for private use, nor unassigned for good.
bool is_in_text(std::uint32_t unit) {
  if (unit < 0x80) return unit >= 0x20 || is_space(static_cast<std::uint8_t>(unit));
  return unit >= 0xa0 && (unit < 0xe000 || unit >= 0xf900) && unit < 0xfffe;
}

/// Kana, common ideographs, Hangul, and their punctuation.
bool is_east_asian(std::uint32_t unit) {
  return (unit >= 0x3000 && unit < 0x3100) || (unit >= 0x4e00 && unit < 0xa000) ||
         (unit >= 0xac00 && unit < 0xe000) || unit >= 0xff00;
}

/// 0 if it is no text in that order. Nearly any two bytes are some character, so text must also
/// have a line end, or keep to one script.
std::size_t evidence_for(std::string_view head, std::endian order) {
  const Bytes bytes = bytes_of(head);
  if (bytes.size() < 4 || bytes.size() % 2 != 0) return 0;
  const std::size_t units = bytes.size() / 2;
  const std::size_t high = order == std::endian::big ? 0 : 1;
  std::array<std::size_t, 256> of_page{};
  std::size_t line_ends = 0;
  std::size_t east_asian = 0;
  std::size_t surrogates = 0;
  bool awaits_low = false;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    const std::uint32_t unit = std::uint32_t{bytes[at + high]} << 8 | bytes[at + 1 - high];
    if (!is_in_text(unit) || awaits_low != ((unit & 0xfc00) == 0xdc00)) return 0;
    awaits_low = (unit & 0xfc00) == 0xd800;
    if (awaits_low) surrogates += 2;
    ++of_page[unit >> 8];
    if (unit == '\n') ++line_ends;
    if (is_east_asian(unit)) ++east_asian;
  }
  const std::size_t of_one_page =
      of_page[0] + *std::max_element(of_page.begin() + 1, of_page.end());
  if (line_ends > 0) return 3 * units + line_ends;
  if (of_page[0] + surrogates == units && surrogates > 0) return 3 * units;
  if (of_one_page == units) return 2 * units + of_page[0];
  // Pairs of Latin letters are ideographs too, so these must show bytes that such text lacks.
  std::size_t unlike_latin = 0;
  for (const std::uint8_t byte : bytes) {
    if (byte < 0x20) unlike_latin += 2;
    if (byte >= 0x80) ++unlike_latin;
  }
  return of_page[0] + east_asian == units && unlike_latin >= std::max<std::size_t>(2, units / 4)
             ? units + of_page[0]
             : 0;
}

}  // namespace

std::optional<std::endian> utf16_order_of(std::string_view head) {
  const std::size_t little = evidence_for(head, std::endian::little);
  const std::size_t big = evidence_for(head, std::endian::big);
  if (little == 0 && big == 0) return std::nullopt;
  return big > little ? std::endian::big : std::endian::little;
}

}  // namespace vkmr
