#pragma once

#include <memory>

#include "dispatch/select_engine.hpp"

namespace vkmr {

/// The GPU that `auto` may use. Null if there is none that is worth it, or no safe way to find out.
/// Throws DeviceError if there is one that fails.
std::unique_ptr<Engine> find_gpu(const EngineChoice& choice, SchemeId scheme);

}  // namespace vkmr
