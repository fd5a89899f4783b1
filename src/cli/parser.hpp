#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/operations.hpp"

namespace vkmr::cli {

struct Invocation {
  Failure (*run)(const Arguments&, const Context&);
  Arguments arguments;
};

/// Returns nothing after it has printed the help or the version. Throws InputError for bad usage.
std::optional<Invocation> parse_command_line(std::vector<std::string> words);

}  // namespace vkmr::cli
