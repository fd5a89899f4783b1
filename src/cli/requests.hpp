#pragma once

#include <optional>

#include "cli/arguments.hpp"
#include "input/block.hpp"
#include "job/data_run.hpp"
#include "job/signatures.hpp"

// The parts of requests that several operations take from the same options.

namespace vkmr::cli {

EngineChoice engine_choice_in(const Arguments& arguments);
Inputs inputs_in(const Arguments& arguments);
DataRequest data_request_in(const Arguments& arguments);
LogPolicy log_policy_in(const Arguments& arguments);
std::optional<Signing> signing_in(const Arguments& arguments);
std::optional<GivenRecord> record_in(const Arguments& arguments);
std::optional<BlockHeader> block_header_in(const Arguments& arguments);

}  // namespace vkmr::cli
