#pragma once

#include <chrono>
#include <memory>

#include "engines/auto/gpu_opening.hpp"
#include "engines/auto/policy.hpp"
#include "engines/engine.hpp"

namespace vkmr {

/// Starts on `cpu` at once. Opens a GPU in the background if the input will repay it, and hands
/// over for as long as that is the faster. If the GPU fails, the CPU does its part again, provided
/// that the input can be read again.
std::unique_ptr<Engine> make_auto_engine(std::unique_ptr<Engine> cpu, GpuOpener open_gpu,
                                         const HandOverPolicy& policy = {});

}  // namespace vkmr
