#pragma once

#include <nlohmann/json.hpp>

#include <cstdlib>
#include <optional>
#include <string>

#include "base/format.hpp"

namespace vkmr::cli {

/// Keeps fields in the order in which they are added.
using JsonOutput = nlohmann::ordered_json;

/// To six digits, since more would only be noise. Null for nothing.
inline JsonOutput measured(std::optional<double> value) {
  if (!value) return nullptr;
  return std::strtod(formatted("{:.6g}", *value).c_str(), nullptr);
}

/// Bytes that are not UTF-8 become U+FFFD.
inline std::string json_line(const JsonOutput& value) {
  return value.dump(-1, ' ', true, JsonOutput::error_handler_t::replace) + "\n";
}

}  // namespace vkmr::cli
