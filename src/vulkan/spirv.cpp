#include "vulkan/spirv.hpp"

#include <optional>
#include <stdexcept>

namespace vkmr::vulkan {
namespace {

struct CompiledShader {
  Shader shader;
  std::span<const std::uint32_t> words;
  // Only for those that hash.
  std::optional<SchemeId> scheme;
  std::optional<HashForm> form;
};

// The build writes this: the words of each shader, and the table kCompiledShaders.
#include "spirv/table.inc"

}  // namespace

std::span<const std::uint32_t> spirv_of(Shader shader, SchemeId scheme, HashForm form) {
  for (const CompiledShader& compiled : kCompiledShaders) {
    if (compiled.shader == shader && compiled.scheme.value_or(scheme) == scheme &&
        compiled.form.value_or(form) == form) {
      return compiled.words;
    }
  }
  throw std::logic_error("unknown shader");
}

}  // namespace vkmr::vulkan
