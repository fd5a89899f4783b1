#pragma once

#include <cstdint>

namespace vkmr::vulkan::shader {

using uint = std::uint32_t;

#include "layout.h"

}  // namespace vkmr::vulkan::shader
