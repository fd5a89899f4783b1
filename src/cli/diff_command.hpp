#pragma once

#include "cli/exit_code.hpp"
#include "cli/options.hpp"

namespace vkmr::cli {

/// The main command with --diff.
ExitCode run_diff(const Options& given);

}  // namespace vkmr::cli
