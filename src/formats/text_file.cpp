#include "formats/text_file.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "input/bytes/byte_input.hpp"
#include "input/sniff.hpp"

namespace vkmr {

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
}

std::string read_up_to(const std::string& path, std::size_t limit) {
  ByteInput input(os::File::open(path));
  read_as_text(input);
  std::string text;
  input.read_unchanged(
      [&] { input.stream().read_count(limit + 1, [&](Bytes piece) { text += text_of(piece); }); });
  return text;
}

void check_size(std::string_view text, std::size_t limit, std::string_view noun) {
  if (text.size() > limit) {
    throw InputError("too large for a {}: the limit is {}", noun, format_size(limit));
  }
}

void check_version(std::string_view noun, std::uint64_t found, std::uint64_t known) {
  if (found == 0 || found > known) {
    throw InputError("the {} has version {}, and this vkmr reads {}version {}{}", noun, found,
                     known > 1 ? "up to " : "", known, found > known ? "; use a newer vkmr" : "");
  }
}

std::string_view order_name(ByteOrder order) {
  return order == ByteOrder::digest ? "digest" : "display";
}

ByteOrder order_named(std::string_view name) {
  for (const ByteOrder order : {ByteOrder::digest, ByteOrder::display}) {
    if (order_name(order) == name) return order;
  }
  throw InputError("unknown byte order '{}'", excerpt(name));
}

Lines::Lines(std::string_view text) : rest_(without_mark(text)) {
  while (!done() && is_space(bytes_of(rest_).front())) rest_.remove_prefix(1);
  // Where files were joined, the next one's byte order mark can come before its first line.
  while (!done() && (is_space(bytes_of(rest_).back()) || rest_.ends_with(kByteOrderMark))) {
    rest_.remove_suffix(rest_.ends_with(kByteOrderMark) ? kByteOrderMark.size() : 1);
  }
}

std::string_view Lines::next() {
  std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::optional<std::string_view> Lines::value_of(std::string_view key) {
  if (!rest_.starts_with(key) || !rest_.substr(key.size()).starts_with(' ')) return std::nullopt;
  return next().substr(key.size() + 1);
}

std::string_view Lines::field(std::string_view key) {
  if (const auto value = value_of(key)) return *value;
  throw InputError("expected '{}', found '{}'", key, excerpt(next()));
}

std::uint64_t Lines::number_field(std::string_view key) {
  if (const auto number = parse_unsigned(field(key))) return *number;
  throw InputError("'{}' is not a number", key);
}

bool Lines::flag_field(std::string_view key) {
  const std::string_view value = field(key);
  if (value != "true" && value != "false") throw InputError("'{}' is not true or false", key);
  return value == "true";
}

}  // namespace vkmr
