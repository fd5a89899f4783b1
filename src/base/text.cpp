#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <utility>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/hex.hpp"

namespace vkmr {
namespace {

struct Character {
  char32_t code;
  std::size_t size;
};

/// Nothing unless the text starts with well-formed UTF-8 (RFC 3629).
std::optional<Character> first_character(Bytes text) {
  constexpr std::array<char32_t, 5> kLeastOfSize{0, 0, 0x80, 0x800, 0x10000};
  const auto size = static_cast<std::size_t>(std::countl_one(text.front()));
  if (size == 0) return Character{text.front(), 1};
  if (size == 1 || size >= kLeastOfSize.size() || size > text.size()) return std::nullopt;
  char32_t code = text.front() & 0x7fU >> size;
  for (const std::uint8_t byte : text.subspan(1, size - 1)) {
    if ((byte & 0xc0) != 0x80) return std::nullopt;
    code = code << 6 | (byte & 0x3fU);
  }
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < kLeastOfSize[size] || code > 0x10ffff || is_surrogate) return std::nullopt;
  return Character{code, size};
}

/// Whether a terminal would obey the character, reorder the text around it, or hide it. The two
/// joiners, U+200C and U+200D, pass: Persian, Indic scripts and emoji are spelt with them.
bool is_control(char32_t code) {
  constexpr std::array<std::pair<char32_t, char32_t>, 10> kRanges{{
      {0x00, 0x1f},        // C0
      {0x7f, 0x9f},        // DEL and C1
      {0x61c, 0x61c},      // Arabic letter mark
      {0x200b, 0x200b},    // Zero width space
      {0x200e, 0x200f},    // Direction marks
      {0x2028, 0x202e},    // Line separators, embeddings and overrides
      {0x2060, 0x206f},    // Invisible operators and isolates
      {0xfeff, 0xfeff},    // Byte order mark
      {0xfff9, 0xfffb},    // Annotations
      {0xe0000, 0xe007f},  // Tags
  }};
  return std::any_of(kRanges.begin(), kRanges.end(), [&](const auto& range) {
    return code >= range.first && code <= range.second;
  });
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(bytes_of(text).front())) text.remove_prefix(1);
  while (!text.empty() && is_space(bytes_of(text).back())) text.remove_suffix(1);
  return text;
}

std::string_view unquoted(std::string_view text) {
  const bool has_quotes = text.size() > 2 && text.front() == text.back() &&
                          (text.front() == '"' || text.front() == '\'');
  return has_quotes ? text.substr(1, text.size() - 2) : text;
}

std::size_t utf8_prefix_size(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size()) {
    const auto character = first_character(bytes_of(text).subspan(size));
    if (!character) break;
    size += character->size;
  }
  return size;
}

std::string printable(std::string_view text) {
  std::string result;
  for (Bytes rest = bytes_of(text); !rest.empty();) {
    const auto character = first_character(rest);
    const Bytes bytes = rest.first(character ? character->size : 1);
    if (character && !is_control(character->code)) {
      result += text_of(bytes);
    } else {
      for (const std::uint8_t byte : bytes) result += formatted("\\x{:02x}", byte);
    }
    rest = rest.subspan(bytes.size());
  }
  return result;
}

void append_json_string(std::string_view text, std::string& out) {
  const auto escape = [&](std::uint32_t unit) { out += formatted("\\u{:04x}", unit); };
  out += '"';
  for (Bytes rest = bytes_of(text); !rest.empty();) {
    const auto character = first_character(rest);
    const Bytes bytes = rest.first(character ? character->size : 1);
    rest = rest.subspan(bytes.size());
    if (!character) {
      out += "\xef\xbf\xbd";
    } else if (const std::uint32_t code = character->code; !is_control(code)) {
      out.append(code == '"' || code == '\\' ? 1 : 0, '\\').append(text_of(bytes));
    } else if (code > 0xffff) {
      escape(0xd800 + ((code - 0x10000) >> 10));
      escape(0xdc00 + (code & 0x3ff));
    } else {
      escape(code);
    }
  }
  out += '"';
}

std::string_view start_of(std::string_view text, std::size_t size) {
  while (size > 0 && size < text.size() && (bytes_of(text)[size] & 0xc0) == 0x80) --size;
  return text.substr(0, size);
}

std::string excerpt(std::string_view text) {
  const std::string_view start = start_of(text, 40);
  return printable(start) + (start.size() < text.size() ? "..." : "");
}

std::string describe_byte(std::uint8_t byte) {
  if (byte >= 0x20 && byte < 0x7f) return formatted("'{}'", static_cast<char>(byte));
  return formatted("byte 0x{:02x}", byte);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::vector<std::string> split(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; at <= text.size(); at += parts.back().size() + separator.size()) {
    parts.emplace_back(text.substr(at, text.find(separator, at) - at));
  }
  return parts;
}

std::string percent_encoded(std::string_view text, std::string_view also) {
  std::string encoded;
  for (const char character : text) {
    const auto byte = static_cast<std::uint8_t>(character);
    if (byte <= ' ' || byte > '~' || byte == '%' ||
        also.find(character) != std::string_view::npos) {
      encoded += formatted("%{:02X}", byte);
    } else {
      encoded += character;
    }
  }
  return encoded;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      decoded += text[at];
    } else if (const std::string_view digits = text.substr(at + 1, 2);
               hex_prefix_size(digits) == 2) {
      decoded += static_cast<char>(from_hex(digits).front());
      at += 2;
    } else {
      throw InputError("a percent sign lacks its two hex digits");
    }
  }
  return decoded;
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& character : result) {
    if (character >= 'A' && character <= 'Z') character = static_cast<char>(character - 'A' + 'a');
  }
  return result;
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
  std::uint64_t value = 0;
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto number = parse_unsigned(text.substr(0, digits));
  const std::string suffix = lower_case(text.substr(digits));
  if (!number || suffix.empty()) return number;

  const std::size_t power = std::string_view("kmgt").find(suffix.front());
  if (power == std::string_view::npos || (suffix.size() > 1 && suffix.substr(1) != "ib")) {
    return std::nullopt;
  }
  const std::size_t shift = 10 * (power + 1);
  if (*number > std::numeric_limits<std::uint64_t>::max() >> shift) return std::nullopt;
  return *number << shift;
}

std::uint64_t within(std::optional<std::uint64_t> value, std::uint64_t least, std::uint64_t most) {
  if (!value || *value < least || *value > most)
    throw InputError("it must be a whole number from {} to {}", least, most);
  return *value;
}

std::size_t position_among(std::span<const std::string_view> names, std::string_view text) {
  const auto found = std::find(names.begin(), names.end(), lower_case(text));
  if (found == names.end()) throw InputError("it must be one of {}", joined(names, ", "));
  return static_cast<std::size_t>(found - names.begin());
}

std::string format_size(std::uint64_t bytes) {
  constexpr std::array kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto value = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; value >= 1024; value /= 1024) ++unit;
  return formatted("{:.{}g} {}", value, value >= 999.5 ? 4 : 3, kUnits.at(unit));
}

}  // namespace vkmr
