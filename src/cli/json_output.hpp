#pragma once

#include <cmath>
#include <concepts>
#include <optional>
#include <string>
#include <vector>

#include "base/format.hpp"
#include "base/text.hpp"

namespace vkmr::cli {

/// One JSON object that a command prints. Its fields keep their order.
class JsonObject {
 public:
  template <class Value>
  JsonObject& add(std::string_view key, const Value& value) {
    text_ += formatted("{}\"{}\":", text_.empty() ? "" : ",", key);
    append(value);
    return *this;
  }

  [[nodiscard]] std::string line() const { return formatted("{{{}}}\n", text_); }

 private:
  void append(std::string_view text) { append_json_string(text, text_); }
  void append(std::integral auto number) { text_ += formatted("{}", number); }
  /// More than six digits of a measurement would only be noise.
  void append(std::floating_point auto number) {
    text_ += std::isfinite(number) ? formatted("{:.6g}", number) : "null";
  }
  void append(const JsonObject& object) { text_ += formatted("{{{}}}", object.text_); }

  template <class Value>
  void append(const std::optional<Value>& value) {
    value ? append(*value) : void(text_ += "null");
  }

  template <class Value>
  void append(const std::vector<Value>& values) {
    text_ += '[';
    for (const Value& value : values) {
      if (&value != values.data()) text_ += ',';
      append(value);
    }
    text_ += ']';
  }

  std::string text_;
};

}  // namespace vkmr::cli
