#include "input/header.hpp"

#include <algorithm>
#include <array>

#include "base/hex.hpp"
#include "input/hash_list.hpp"

namespace vkmr {
namespace {

std::string_view take_line(std::string_view& text, const Spec& spec) {
  const std::string_view line =
      text.substr(0, text.find(static_cast<char>(spec.framing().separator)));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Whether the line is blank or has words, and is not an encoded, damaged or missing hash.
bool is_like_header(std::string_view line) {
  const std::string value = lower_case(bare_value(line));
  if (value.empty()) return true;
  constexpr std::array<std::string_view, 5> kMissing{"null", "none", "nan", "undefined", "\"\""};
  const bool is_number = value.front() >= '0' && value.front() <= '9';
  const bool is_code =
      value.find(' ') == std::string::npos && value.find_first_of("+/=:") != std::string::npos;
  return !is_number && !is_code && hex_prefix_size(value) < value.size() &&
         std::find(kMissing.begin(), kMissing.end(), value) == kMissing.end();
}

}  // namespace

bool has_long_hex(std::string_view line) {
  constexpr std::size_t kMoreThanAnyWord = 12;
  for (; !line.empty(); line.remove_prefix(1)) {
    if (hex_prefix_size(line.substr(0, kMoreThanAnyWord)) == kMoreThanAnyWord) return true;
  }
  return false;
}

void refuse_data_in_header(std::string_view head, const Spec& spec) {
  if (!spec.types.empty()) return;
  const bool is_list = holds_leaves(spec.encoding) || holds_transactions(spec.encoding);
  for (std::uint64_t line = 0; !spec.exact && line < spec.header_lines && !head.empty(); ++line) {
    const std::string_view text = trimmed(take_line(head, spec));
    const std::string_view value = hash_in_line(text);
    const bool is_hex = (is_list || spec.encoding == Encoding::hex) && has_long_hex(value) &&
                        value.find(' ') == std::string_view::npos;
    const std::string_view cause =
        is_hex ? "looks like data" : "has a CR that may end another line";
    if (!is_hex && (!spec.forgiving() || text.find('\r') == std::string_view::npos)) continue;
    throw with_hint(InputError("line {} is skipped as a header, but it {}", line + 1, cause),
                    formatted("use --header {}; or if it is no data, remove the line", line));
  }
}

std::uint64_t lines_like_header(std::string_view head, const Spec& spec) {
  std::uint64_t lines = 0;
  for (; !head.empty(); ++lines) {
    const std::string_view line = take_line(head, spec);
    if (has_long_hex(line) || line.starts_with('[') || line.starts_with('{')) return lines;
    if (!is_like_header(line)) return 0;
  }
  return 0;
}

}  // namespace vkmr
