#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "engines/engine.hpp"
#include "engines/tuning.hpp"
#include "input/batch_source.hpp"
#include "tree/scheme.hpp"

namespace vkmr {

/// Threads that each take a batch from reading to its subtree roots while it is in their cache.
/// Without a `kernel`, the fastest ones are used. Throws DeviceError if there is no such kernel.
std::unique_ptr<Engine> make_cpu_engine(const Scheme& scheme, const Tuning& tuning = {},
                                        std::optional<std::string_view> kernel = std::nullopt);

/// Reads and checks the records like an engine, but hashes nothing.
std::uint64_t count_records(BatchSource& source, const Tuning& tuning);

}  // namespace vkmr
