#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "spec/given_spec.hpp"
#include "tree/shape.hpp"

namespace vkmr::cli {

/// A command line, after it has been held to the options that its operation takes. Options are
/// known by their long flags.
class Arguments {
 public:
  std::vector<std::string> files;
  GivenSpec spec;
  /// Each option that was given, with its value.
  std::vector<std::pair<std::string_view, std::string>> options;

  [[nodiscard]] bool has(std::string_view flag) const { return !all(flag).empty(); }
  [[nodiscard]] std::vector<std::string> all(std::string_view flag) const {
    std::vector<std::string> values;
    for (const auto& [name, value] : options) {
      if (name == flag) values.push_back(value);
    }
    return values;
  }

  // These give nothing if the option is absent, and throw InputError for a bad value.

  template <class Parse>
  [[nodiscard]] auto parsed(std::string_view flag, const Parse& parse) const
      -> std::optional<decltype(parse(std::string()))> {
    if (!has(flag)) return std::nullopt;
    const std::string value = joined(all(flag), ",");
    return at_place(bad_value(flag, value), [&] { return parse(value); });
  }

  [[nodiscard]] std::optional<std::string> text(std::string_view flag) const {
    return parsed(flag, [](const std::string& value) { return value; });
  }

  [[nodiscard]] std::optional<std::uint64_t> number(std::string_view flag, std::uint64_t least = 0,
                                                    std::uint64_t most = kMaxLeaves) const {
    return parsed(
        flag, [&](const std::string& value) { return within(parse_unsigned(value), least, most); });
  }

  static std::string bad_value(std::string_view flag, std::string_view value) {
    return formatted("bad {} '{}'", flag, excerpt(value));
  }
};

}  // namespace vkmr::cli
