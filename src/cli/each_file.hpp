#pragma once

#include <functional>
#include <string>

#include "cli/exit_code.hpp"
#include "cli/options.hpp"

namespace vkmr::cli {

/// Gets a file's name, and whether other files are being read at the same time. It must then keep
/// to its own thread.
using FileAction = std::function<void(const std::string& name, bool has_company)>;

/// Runs `action` for each file named, or for standard input. As with sha256sum, a failure is
/// reported and the other files still run. Returns the gravest.
///
/// Small files run side by side, and what their actions print comes out in order.
ExitCode for_each_file(const Options& options, const FileAction& action);

}  // namespace vkmr::cli
