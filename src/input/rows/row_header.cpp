#include "input/rows/row_header.hpp"

#include <algorithm>
#include <string>

#include "base/hex.hpp"
#include "input/rows/csv_reader.hpp"

namespace vkmr {

bool looks_like_data(std::string_view cell) {
  const std::string text = lower_case(trimmed(unquoted(trimmed(cell))));
  const auto is_letter = [](char byte) { return byte >= 'a' && byte <= 'z'; };
  const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };

  // A number may have signs around it and a short unit, as in `$5`, `1E+18` and `100 USDC`.
  constexpr std::ptrdiff_t kLongestUnit = 4;
  const auto letters = std::count_if(text.begin(), text.end(), [&](char byte) {
    return is_letter(byte) || static_cast<std::uint8_t>(byte) >= 0x80;
  });
  if (letters <= kLongestUnit && std::find_if(text.begin(), text.end(), is_digit) <
                                     std::find_if(text.begin(), text.end(), is_letter))
    return true;

  // No word has this many hex digits in a row.
  constexpr std::size_t kFewestHexDigits = 12;
  for (std::string_view rest = text; !rest.empty(); rest.remove_prefix(1)) {
    if (hex_prefix_size(rest) >= kFewestHexDigits) return true;
    if (rest.starts_with("0x") && hex_prefix_size(rest.substr(2)) >= 2) return true;
  }
  return text.ends_with(".eth") || text == "true" || text == "false" || text == "[]" ||
         text.starts_with("[true") || text.starts_with("[false");
}

std::optional<std::string_view> data_in_line(std::string_view line, char delimiter) {
  const std::string delimiters = std::string(",;\t|\r") + delimiter;
  const bool heeds_quotes = std::count(line.begin(), line.end(), '"') % 2 == 0;
  bool is_quoted = false;
  for (std::size_t start = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size()) {
      if (line[at] == '"' && heeds_quotes) is_quoted = !is_quoted;
      if (is_quoted || delimiters.find(line[at]) == std::string::npos) continue;
    }
    const std::string_view cell = line.substr(start, at - start);
    if (looks_like_data(cell)) return cell;
    start = at + 1;
  }
  return std::nullopt;
}

std::uint64_t skip_row_header(ByteStream& stream, const Spec& spec) {
  std::uint64_t skipped = 0;
  while (skipped < spec.header_lines && !stream.peek().empty()) {
    at_place(formatted("line {}", ++skipped), [&] {
      std::string line;
      append_row_line(stream, line);
      const auto cell = data_in_line(line, spec.delimiter.value_or(','));
      if (!cell) return;
      throw with_hint(
          InputError("it would be skipped as a header, but '{}' looks like data", excerpt(*cell)),
          skipped == 1
              ? "leave out --header; or if the line is no row, remove it"
              : formatted("use --header {}; or if the line is no row, remove it", skipped - 1));
    });
  }
  return skipped;
}

}  // namespace vkmr
