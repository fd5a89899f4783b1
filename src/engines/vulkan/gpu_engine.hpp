#pragma once

#include <memory>

#include "engines/engine.hpp"
#include "engines/tuning.hpp"
#include "engines/vulkan/api/instance.hpp"

namespace vkmr::vulkan {

/// Several threads read batches into the ring, and the calling one submits the shaders.
/// Runs take turns.
std::unique_ptr<Engine> make_gpu_engine(const std::shared_ptr<const Instance>& instance,
                                        const DeviceInfo& device, const Scheme& scheme,
                                        const Tuning& tuning);

}  // namespace vkmr::vulkan
