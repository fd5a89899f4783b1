#include "formats/format_words.hpp"

#include <algorithm>

#include "input/rows/row_types.hpp"
#include "tree/shape.hpp"

namespace vkmr {
namespace {

constexpr std::array<std::pair<std::string_view, bool InputFormat::*>, 4> kSwitches{{
    {"exact", &InputFormat::exact},
    {"nul", &InputFormat::nul_separated},
    {"decompress", &InputFormat::decompresses},
    {"recursive", &InputFormat::lists_folders},
}};

}  // namespace

std::string format_words(const InputFormat& format) {
  std::string words;
  if (format.encoding != Encoding::text) words += formatted(" input={}", name_of(format.encoding));
  if (format.header_lines > 0) words += formatted(" header={}", format.header_lines);
  if (format.chunk_size) words += formatted(" chunk-size={}", *format.chunk_size);
  if (!format.types.empty()) words += formatted(" types={}", format.types);
  if (format.sorts_leaves) words += *format.sorts_leaves ? " sort" : " no-sort";
  for (const auto& [word, is_set] : kSwitches) {
    if (format.*is_set) words += formatted(" {}", word);
  }
  return words;
}

void apply_format_word(std::string_view word, InputFormat& format) {
  const auto* const known = std::find_if(kSwitches.begin(), kSwitches.end(),
                                         [&](const auto& row) { return row.first == word; });
  if (known != kSwitches.end()) {
    format.*known->second = true;
  } else if (const auto name = value_in(word, "input")) {
    format.encoding = encoding_named(*name);
  } else if (const auto types = value_in(word, "types")) {
    format.types = RowTypes(*types).text();
  } else if (word == "sort" || word == "no-sort") {
    format.sorts_leaves = word == "sort";
  } else if (const auto lines = number_in(word, "header", 1)) {
    format.header_lines = *lines;
  } else if (const auto size = number_in(word, "chunk-size", 1)) {
    format.chunk_size = size;
  } else {
    throw InputError("its tag has '{}', which this vkmr does not know; use a newer vkmr",
                     excerpt(word));
  }
}

std::optional<std::string_view> value_in(std::string_view word, std::string_view key) {
  if (!word.starts_with(key) || word.substr(key.size(), 1) != "=") return std::nullopt;
  return word.substr(key.size() + 1);
}

std::optional<std::uint64_t> number_in(std::string_view word, std::string_view key,
                                       std::uint64_t least) {
  const auto value = value_in(word, key);
  if (!value) return std::nullopt;
  const auto number = parse_unsigned(*value);
  if (!number || *number < least || *number > kMaxLeaves)
    throw InputError("its tag has a bad number: '{}'", excerpt(word));
  return number;
}

}  // namespace vkmr
