#pragma once

#include <map>
#include <span>

#include "engines/vulkan/api/commands.hpp"
#include "tree/scheme.hpp"

namespace vkmr::vulkan {

/// One for each .comp file in shaders/.
enum class Shader { count, sum, place, map, reduce_plain, reduce_subgroup, ceiling };

constexpr Shader reduce_shader(Reduction kind) {
  return kind == Reduction::plain ? Shader::reduce_plain : Shader::reduce_subgroup;
}

/// The pipelines of some shaders, which all have the bindings of shaders/layout.h.
class Pipelines {
 public:
  Pipelines(Device& device, const Scheme& scheme, std::span<const Shader> shaders, HashForm form);

  [[nodiscard]] vk::DescriptorSetLayout set_layout() const { return *set_layout_; }

  template <class Parameters>
  void dispatch(const Commands& commands, Shader shader, vk::DescriptorSet buffers,
                const Parameters& parameters, std::uint32_t columns, std::uint32_t rows = 1) const {
    static_assert(sizeof parameters <= kPushConstantSize);
    const vk::raii::CommandBuffer& buffer = commands.buffer();
    buffer.bindPipeline(vk::PipelineBindPoint::eCompute, *pipelines_.at(shader));
    buffer.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *layout_, 0, buffers, {});
    buffer.pushConstants<Parameters>(*layout_, vk::ShaderStageFlagBits::eCompute, 0, parameters);
    buffer.dispatch(columns, rows, 1);
  }

 private:
  static constexpr std::uint32_t kPushConstantSize = 128;

  vk::raii::DescriptorSetLayout set_layout_;
  vk::raii::PipelineLayout layout_ = nullptr;
  std::map<Shader, vk::raii::Pipeline> pipelines_;
};

/// The buffers that a dispatch works on.
class Bindings {
 public:
  Bindings(const Device& device, const Pipelines& pipelines, const Buffer& ring,
           const Buffer& tiles, const Buffer& slice, const Buffer& sums);

  [[nodiscard]] vk::DescriptorSet set() const { return *set_; }

 private:
  vk::raii::DescriptorPool pool_ = nullptr;
  vk::raii::DescriptorSet set_ = nullptr;
};

}  // namespace vkmr::vulkan
