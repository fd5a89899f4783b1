#pragma once

#include <cstdint>
#include <string_view>

#include "spec/spec.hpp"

// Telling the header of a list of hashes or transactions from its data.

namespace vkmr {

/// Throws InputError if one of the lines that the spec skips at the start of `head` is data.
void refuse_data_in_header(std::string_view head, const Spec& spec);

/// How many lines at the start of `head` are plainly words, and no damaged hash or transaction, if
/// a line that may be one follows them.
std::uint64_t lines_like_header(std::string_view head, const Spec& spec);

}  // namespace vkmr
