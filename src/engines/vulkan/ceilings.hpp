#pragma once

#include <memory>

#include "engines/report.hpp"
#include "engines/vulkan/api/instance.hpp"
#include "tree/scheme.hpp"

namespace vkmr::vulkan {

Ceilings measure_ceilings(const std::shared_ptr<const Instance>& instance, const DeviceInfo& device,
                          const Scheme& scheme);

}  // namespace vkmr::vulkan
