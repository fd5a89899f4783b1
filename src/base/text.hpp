#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vkmr {

/// The byte order mark of UTF-8.
inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

constexpr bool is_space(std::uint8_t byte) {
  return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

/// The text without white space at either end.
std::string_view trimmed(std::string_view text);

/// The text without the quotes around it, double or single, if it has them.
std::string_view unquoted(std::string_view text);

/// How many bytes at the start are well-formed UTF-8.
std::size_t utf8_prefix_size(std::string_view text);

/// Users' text made safe for a one-line message: controls, invisible characters and bytes that are
/// not UTF-8 become \xNN.
std::string printable(std::string_view text);

/// Appends the text as a JSON string. The characters that printable() hides are escaped, and bytes
/// that are not UTF-8 become U+FFFD.
void append_json_string(std::string_view text, std::string& out);

/// At most `size` bytes from the start, cut between characters and not inside one.
std::string_view start_of(std::string_view text, std::size_t size);

/// The start of a text that may be long, for a message.
std::string excerpt(std::string_view text);

/// One byte as a message names it: 'g', or byte 0xef.
std::string describe_byte(std::uint8_t byte);

/// "1 record", "2 records".
std::string counted(std::uint64_t count, std::string_view noun);

/// The parts between the separators. There is at least one.
std::vector<std::string> split(std::string_view text, std::string_view separator);

/// Writes %XX for each percent sign, space, control and byte beyond ASCII, and for those in `also`.
std::string percent_encoded(std::string_view text, std::string_view also);
/// Throws InputError unless two hex digits follow each percent sign.
std::string percent_decoded(std::string_view text);

std::string lower_case(std::string_view text);

/// Decimal digits only: no sign, no spaces, no overflow.
std::optional<std::uint64_t> parse_unsigned(std::string_view text);

/// A number with an optional binary suffix: 4096, 64K, 4M, 1GiB.
std::optional<std::uint64_t> parse_size(std::string_view text);

/// The value, if it is from `least` to `most`. Throws InputError, which gives that range.
std::uint64_t within(std::optional<std::uint64_t> value, std::uint64_t least, std::uint64_t most);

/// Which of the names the text is, in any case. Throws InputError, which lists them.
std::size_t position_among(std::span<const std::string_view> names, std::string_view text);

/// "512 B", "4 MiB", "79.6 GiB".
std::string format_size(std::uint64_t bytes);

}  // namespace vkmr
