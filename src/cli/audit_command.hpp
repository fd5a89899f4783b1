#pragma once

#include "cli/exit_code.hpp"
#include "cli/options.hpp"

namespace vkmr::cli {

/// `vkmr verify --log`.
ExitCode run_audit(const Options& options);

}  // namespace vkmr::cli
