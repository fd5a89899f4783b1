#include "engines/vulkan/api/spirv.hpp"

#include <optional>

#include "base/error.hpp"

namespace vkmr::vulkan {
namespace {

struct CompiledShader {
  Shader shader;
  std::span<const std::uint32_t> words;
  // Only for those that hash.
  std::optional<std::string_view> scheme;
  std::optional<HashForm> form;
};

// The build writes this: the words of each shader, and the table kCompiledShaders.
#include "spirv/table.inc"

}  // namespace

std::span<const std::uint32_t> spirv_of(Shader shader, const Scheme& scheme, HashForm form) {
  for (const CompiledShader& compiled : kCompiledShaders) {
    if (compiled.shader == shader && compiled.scheme.value_or(scheme.name) == scheme.name &&
        compiled.form.value_or(form) == form) {
      return compiled.words;
    }
  }
  throw DeviceError("the {} scheme has no shaders", scheme.name);
}

}  // namespace vkmr::vulkan
