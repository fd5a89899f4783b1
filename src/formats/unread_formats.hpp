#pragma once

#include <string_view>

#include "base/bytes.hpp"
#include "formats/json.hpp"

namespace vkmr {

// Each throws InputError, with the format's name and what to do, if it is given a kind of proof
// that people have and vkmr does not read.

void refuse_unread_format(const Json& value);

/// For what a line of hex decodes to.
void refuse_unread_format(Bytes bytes);

/// For the first line of a text.
void refuse_unread_format(std::string_view line);

}  // namespace vkmr
