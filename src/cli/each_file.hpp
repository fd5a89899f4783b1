#pragma once

#include <functional>
#include <span>

#include "cli/exit_code.hpp"
#include "dataset/read_dataset.hpp"
#include "job/select_engine.hpp"

namespace vkmr::cli {

/// Gets a dataset's position, and whether others are being read at the same time. It must then keep
/// to its own thread.
using FileAction = std::function<void(std::size_t position, bool has_company)>;

/// Runs `action` for each dataset. As with sha256sum, a failure is reported and the others still
/// run. Returns the gravest.
///
/// Small files run side by side, and what their actions print comes out in order.
ExitCode for_each_file(std::span<const Dataset> datasets, const EngineChoice& engine,
                       const FileAction& action);

}  // namespace vkmr::cli
