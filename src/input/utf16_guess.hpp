#pragma once

#include <bit>
#include <optional>
#include <string_view>

namespace vkmr {

/// The byte order in which `head`, which is not plain UTF-8, reads as UTF-16 text, if there is one.
std::optional<std::endian> utf16_order_of(std::string_view head);

}  // namespace vkmr
