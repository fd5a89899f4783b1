#pragma once

#include "cli/exit_code.hpp"
#include "cli/options.hpp"

namespace vkmr::cli {

/// --check: holds files to the lines that vkmr has printed for them.
ExitCode check_lists(const Options& options);

}  // namespace vkmr::cli
