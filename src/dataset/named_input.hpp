#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "input/bytes/byte_input.hpp"

namespace vkmr {

/// The name of standard input among files.
inline constexpr std::string_view kStandardInput = "-";

/// How messages name a file, or standard input.
std::string display_name(std::string_view name);

/// The file, or standard input.
ByteInput open_input(const std::string& name);

/// Runs `action`, and puts the name before its errors, except those of a device or a sink.
void reading(std::string_view name, const std::function<void()>& action);

}  // namespace vkmr
