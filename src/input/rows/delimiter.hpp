#pragma once

#include "input/rows/csv_reader.hpp"

namespace vkmr {

/// The first row and the blank lines before it must fit into this.
inline constexpr std::size_t kDelimiterWindow = 2 * kLongestRow;

/// The one of comma, semicolon and tab under which the first row of `head` is valid. If none is, it
/// returns the likeliest, so that reading the row explains what is wrong. Throws InputError if the
/// user has to choose.
char choose_delimiter(std::string_view head, const Spec& spec, const SheetLayout& layout);

/// Whether the first row of `head` is valid under the spec's delimiter, or else under a usual one.
bool starts_with_valid_row(std::string_view head, const Spec& spec, const SheetLayout& layout);

/// The error for a line whose cells are parted by a delimiter that is never guessed.
InputError unusual_delimiter_error(std::uint64_t line, char delimiter);

}  // namespace vkmr
