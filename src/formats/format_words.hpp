#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include "input/format.hpp"

namespace vkmr {

// How tagged lines and saved trees write an InputFormat: words such as `input=hex` and `exact`.

/// Each after a space, always in one order and without defaults, so that equal formats give equal
/// text.
std::string format_words(const InputFormat& format);

/// Throws InputError for a word that is unknown or has a bad value.
void apply_format_word(std::string_view word, InputFormat& format);

/// Nothing unless the word is `key=VALUE`.
std::optional<std::string_view> value_in(std::string_view word, std::string_view key);

/// The same for a value that must be from `least` to kMaxLeaves.
std::optional<std::uint64_t> number_in(std::string_view word, std::string_view key,
                                       std::uint64_t least);

}  // namespace vkmr
