#pragma once

#include <cstdint>
#include <span>

#include "engines/tuning.hpp"
#include "tree/scheme.hpp"

namespace vkmr::vulkan {

/// One for each .comp file in shaders/.
enum class Shader { count, sum, place, map, reduce_plain, reduce_subgroup, ceiling };

constexpr Shader reduce_shader(Reduction kind) {
  return kind == Reduction::plain ? Shader::reduce_plain : Shader::reduce_subgroup;
}

std::span<const std::uint32_t> spirv_of(Shader shader, const Scheme& scheme, HashForm form);

}  // namespace vkmr::vulkan
