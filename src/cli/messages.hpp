#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include "job/read_input.hpp"
#include "tree/compact_range.hpp"

namespace vkmr::cli {

// What the layers below have found, in the command line's words and with its flags.

std::string describe(const Error& error);
/// Of a std::exception.
std::string describe(const std::exception_ptr& error);
/// Nothing if nothing was changed.
std::optional<std::string> describe(const InputChanges& changes, const Spec& format);
/// Nothing unless a shorter list of records has, or may have, the same root.
std::optional<std::string> describe(RepeatedTail tail);

}  // namespace vkmr::cli
