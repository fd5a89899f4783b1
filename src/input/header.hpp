#pragma once

#include <cstdint>
#include <string_view>

#include "spec/spec.hpp"

// Telling the header of a list of hashes or transactions from its data.

namespace vkmr {

/// Whether it has more hex digits in a row than any word has.
bool has_long_hex(std::string_view line);

/// Throws InputError if one of the lines that the spec skips at the start of `head` is data.
void refuse_data_in_header(std::string_view head, const Spec& spec);

/// Counts the lines of words that come before the first hash or transaction in `head`. Returns 0
/// if one of those lines may be damaged data, or if no data follows them.
std::uint64_t lines_like_header(std::string_view head, const Spec& spec);

}  // namespace vkmr
