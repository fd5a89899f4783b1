#include "input/hash_list.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "hash/digest.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kHashDigits = 2 * sizeof(Digest);

/// Whether the text starts with 64 hex digits that are followed by white space or by nothing.
bool starts_with_hash(std::string_view text) {
  return hex_prefix_size(text) == kHashDigits &&
         (text.size() == kHashDigits || is_space(bytes_of(text)[kHashDigits]));
}

/// Whether what should be a name holds part of a further line of sha256sum's.
bool holds_checksum(std::string_view name) {
  for (std::size_t at = 0; at + kHashDigits <= name.size(); ++at) {
    const std::size_t digits = hex_prefix_size(name.substr(at));
    const std::string_view after = name.substr(at + digits, 2);
    if (digits >= kHashDigits &&
        (after == "  " || after == " *" || name.substr(0, at).ends_with("= ")))
      return true;
    at += digits;
  }
  return false;
}

/// Whether some word of a text is a hash, or most of one, however it is quoted.
bool may_hold_hash(std::string_view text) {
  constexpr std::string_view kBetweenWords = " \t,;\"'";
  while (!text.empty()) {
    std::string_view word = text.substr(0, text.find_first_of(kBetweenWords));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (word.starts_with("0x") || word.starts_with("0X")) word.remove_prefix(2);
    if (word.size() > kHashDigits / 2 && hex_prefix_size(word) == word.size()) return true;
  }
  return false;
}

class HashArrayLines final : public PieceSource {
 public:
  explicit HashArrayLines(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {}

  void cancel() override { source_->cancel(); }

 private:
  Bytes next_piece() override {
    lines_.clear();
    while (lines_.size() < 64 * kKiB && !has_ended_) add_line();
    return bytes_of(lines_);
  }

  void add_line() {
    if (elements_++ == 0 && !json_.enter('[')) throw InputError("expected a JSON array");
    try {
      has_ended_ = !json_.next();
      if (!has_ended_) lines_.append(format_digest(parse_digest(json_.read().string()))) += '\n';
    } catch (Error& error) {
      error.add_place(formatted("element {} of the JSON array", elements_));
      throw;
    }
    if (has_ended_) json_.finish();
  }

  std::unique_ptr<ByteSource> source_;
  JsonReader json_{[this](MutableBytes into) { return source_->read(into); },
                   {.bytes = kLongestHashLine}};
  std::string lines_;
  std::uint64_t elements_ = 0;
  bool has_ended_ = false;
};

}  // namespace

std::optional<std::string_view> hash_in_checksum_line(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with('\\')) line.remove_prefix(1);
  // sha256sum escapes these bytes in names, so a text that has one is really several lines.
  const auto parts_lines = [](char byte) { return byte == '\r' || byte == '\n' || byte == '\0'; };
  if (line.size() <= kHashDigits + 1 || std::any_of(line.begin(), line.end(), parts_lines))
    return std::nullopt;

  if (starts_with_hash(line)) {
    const std::string_view hash = line.substr(0, kHashDigits);
    const std::string_view gap = line.substr(kHashDigits, 2);
    const bool is_usual_gap = gap == "  " || gap == " *";
    const std::string_view name = trimmed(line.substr(kHashDigits + (is_usual_gap ? 2 : 1)));
    // A file may be named after its hash. Any other hash there is a second column.
    const bool is_row = is_usual_gap ? starts_with_hash(name) && name != hash : may_hold_hash(name);
    return name.empty() || is_row || holds_checksum(name) ? std::nullopt : std::optional(hash);
  }
  const std::string_view hash = line.substr(line.size() - kHashDigits);
  const std::string_view label = trimmed(line.substr(0, line.size() - kHashDigits));
  // OpenSSL leaves out the space.
  const bool is_tagged =
      (label.ends_with(") =") || label.ends_with(")=")) && label.find('(') < label.size();
  return is_tagged && starts_with_hash(hash) && !holds_checksum(label) ? std::optional(hash)
                                                                       : std::nullopt;
}

std::string_view bare_value(std::string_view line) {
  line = trimmed(line);
  while (line.ends_with(',') || line.ends_with(';'))
    line = trimmed(line.substr(0, line.size() - 1));
  const std::string_view value = unquoted(line);
  // An empty field is a hash that is missing, and not a blank line.
  return trimmed(value).empty() ? line : value;
}

std::string_view hash_in_line(std::string_view line) {
  if (trimmed(line).size() > kLongestHashLine) {
    throw InputError("a hash has 32 bytes (64 hex digits), and its line at most {}",
                     format_size(kLongestHashLine));
  }
  const std::string_view value = bare_value(line);
  return value.size() == kHashDigits ? value : hash_in_checksum_line(line).value_or(value);
}

std::unique_ptr<ByteSource> lines_of_hash_array(std::unique_ptr<ByteSource> json) {
  return std::make_unique<HashArrayLines>(std::move(json));
}

}  // namespace vkmr
