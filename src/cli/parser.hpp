#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/exit_code.hpp"
#include "cli/options.hpp"

namespace vkmr::cli {

struct Invocation {
  ExitCode (*run)(const Options&);
  Options options;
};

/// Returns nothing after it has answered --help or --version. Throws InputError for bad usage.
std::optional<Invocation> parse_arguments(std::vector<std::string> arguments);

}  // namespace vkmr::cli
