#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/text.hpp"
#include "input/bytes/byte_input.hpp"

namespace vkmr {

/// The name of standard input among files.
inline constexpr std::string_view kStandardInput = "-";

/// How messages name a file, or standard input.
inline std::string display_name(std::string_view name) {
  return name == kStandardInput ? "standard input" : printable(name);
}

/// Opens the file, or standard input.
inline ByteInput open_input(const std::string& name) {
  return ByteInput(name == kStandardInput ? os::File::standard_input() : os::File::open(name));
}

/// Runs `action`, and puts the name before its errors, except those of a device or a sink.
inline void reading(std::string_view name, const std::function<void()>& action) {
  try {
    action();
  } catch (Error& error) {
    if (error.kind() != ErrorKind::device) error.add_place(display_name(name));
    throw;
  }
}

}  // namespace vkmr
