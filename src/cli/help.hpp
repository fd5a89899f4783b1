#pragma once

#include <string>

#include "cli/operations.hpp"

namespace vkmr::cli {

/// What `vkmr --help` prints: a start for a newcomer, on one screen.
std::string short_help();

/// Every option of the command, grouped by job.
std::string command_help(const Command& command);

}  // namespace vkmr::cli
