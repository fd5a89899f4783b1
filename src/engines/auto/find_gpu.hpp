#pragma once

#include <atomic>
#include <memory>

#include "engines/engine.hpp"
#include "engines/tuning.hpp"
#include "tree/scheme.hpp"

namespace vkmr {

/// The GPU that `auto` may use. Null if there is none that is worth it, no safe way to find out, or
/// `abandoned` is set. Throws DeviceError if there is one that fails.
///
/// With `tries_drivers_in_child`, a child process first finds out whether the drivers crash.
std::unique_ptr<Engine> find_gpu(const Scheme& scheme, const Tuning& tuning,
                                 bool tries_drivers_in_child, const std::atomic<bool>& abandoned);

}  // namespace vkmr
