#include "engines/vulkan/api/pipelines.hpp"

#include <array>
#include <functional>
#include <optional>
#include <utility>

#include "base/hex.hpp"
#include "base/task_group.hpp"
#include "engines/vulkan/api/cache_file.hpp"
#include "engines/vulkan/api/shader_layout.hpp"

namespace vkmr::vulkan {
namespace {

constexpr std::array kBindings{shader::kRingBinding, shader::kTilesBinding, shader::kSliceBinding,
                               shader::kSumsBinding};
constexpr auto kStorage = vk::DescriptorType::eStorageBuffer;
constexpr auto kCompute = vk::ShaderStageFlagBits::eCompute;

struct CompiledShader {
  Shader shader;
  std::span<const std::uint32_t> words;
  // Only shaders that hash have a scheme and a form.
  std::optional<std::string_view> scheme;
  std::optional<HashForm> form;
};

// The build writes this: the words of each shader, and the table kCompiledShaders.
#include "spirv/table.inc"

std::span<const std::uint32_t> spirv_of(Shader shader, const Scheme& scheme, HashForm form) {
  for (const CompiledShader& compiled : kCompiledShaders) {
    if (compiled.shader == shader && compiled.scheme.value_or(scheme.shaders) == scheme.shaders &&
        compiled.form.value_or(form) == form) {
      return compiled.words;
    }
  }
  throw DeviceError("the {} scheme has no shaders", scheme.name);
}

vk::raii::DescriptorSetLayout create_set_layout(const Device& device) {
  std::array<vk::DescriptorSetLayoutBinding, kBindings.size()> bindings;
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    bindings[i] = {.binding = kBindings[i],
                   .descriptorType = kStorage,
                   .descriptorCount = 1,
                   .stageFlags = kCompute};
  }
  return {device.handle(), {.bindingCount = kBindings.size(), .pBindings = bindings.data()}};
}

/// Each set of pipelines has its own file, so that a run loads no more than it needs.
std::string cache_name(const Device& device, const Scheme& scheme, std::span<const Shader> shaders,
                       HashForm form) {
  const vk::PhysicalDeviceProperties& properties = device.properties();
  unsigned shader_bits = 0;
  for (const Shader shader : shaders) shader_bits |= 1U << static_cast<unsigned>(shader);
  return formatted("{}-{}-{}-{:x}-{:x}-{:x}-{}.pipelines", VKMR_VERSION, scheme.shaders,
                   name_of(form), shader_bits, properties.vendorID, properties.deviceID,
                   to_hex({properties.pipelineCacheUUID.data(), VK_UUID_SIZE}));
}

}  // namespace

Pipelines::Pipelines(Device& device, const Scheme& scheme, std::span<const Shader> shaders,
                     HashForm form)
    : set_layout_(create_set_layout(device)) {
  const vk::raii::Device& handle = device.handle();
  const vk::PushConstantRange push_constants{.stageFlags = kCompute, .size = kPushConstantSize};
  layout_ = handle.createPipelineLayout({.setLayoutCount = 1,
                                         .pSetLayouts = &*set_layout_,
                                         .pushConstantRangeCount = 1,
                                         .pPushConstantRanges = &push_constants});

  const DeviceInfo& info = device.info();
  const CacheFile file(cache_name(device, scheme, shaders, form), scheme);
  const std::vector<std::uint8_t> saved = file.load();
  if (saved.empty() && info.is_small) {
    device.instance().notify(formatted("{}: compiling shaders, which takes a while the first time",
                                       printable(info.name)));
  }
  const vk::raii::PipelineCache cache(
      handle, {.initialDataSize = saved.size(), .pInitialData = saved.data()});

  const auto compile = [&](Shader shader, vk::raii::Pipeline& pipeline) {
    const auto code = spirv_of(shader, scheme, form);
    const vk::raii::ShaderModule module(handle,
                                        {.codeSize = code.size_bytes(), .pCode = code.data()});
    pipeline = handle.createComputePipeline(
        cache,
        {.stage = {.stage = kCompute, .module = *module, .pName = "main"}, .layout = *layout_});
  };
  // Without a cache each hashing shader takes half a second, so they compile side by side.
  std::vector<std::function<void()>> on_this_thread;
  TaskGroup tasks([] {});
  for (const Shader shader : shaders) {
    vk::raii::Pipeline* const pipeline = &pipelines_.emplace(shader, nullptr).first->second;
    const auto task = [&compile, shader, pipeline] { compile(shader, *pipeline); };
    if (!saved.empty() || !tasks.try_start(task)) on_this_thread.emplace_back(task);
  }
  tasks.finish([&] {
    for (const auto& task : on_this_thread) task();
  });

  std::vector<std::uint8_t> compiled = cache.getData();
  if (compiled.size() != saved.size()) file.save(std::move(compiled));
}

Bindings::Bindings(const Device& device, const Pipelines& pipelines, const Buffer& ring,
                   const Buffer& tiles, const Buffer& slice, const Buffer& sums) {
  const vk::raii::Device& handle = device.handle();
  const vk::DescriptorPoolSize size{.type = kStorage, .descriptorCount = kBindings.size()};
  pool_ =
      handle.createDescriptorPool({.flags = vk::DescriptorPoolCreateFlagBits::eFreeDescriptorSet,
                                   .maxSets = 1,
                                   .poolSizeCount = 1,
                                   .pPoolSizes = &size});
  const vk::DescriptorSetLayout layout = pipelines.set_layout();
  set_ = std::move(handle.allocateDescriptorSets(
      {.descriptorPool = *pool_, .descriptorSetCount = 1, .pSetLayouts = &layout})[0]);

  const std::array buffers{&ring, &tiles, &slice, &sums};
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const vk::DescriptorBufferInfo whole{.buffer = buffers[i]->handle(), .range = VK_WHOLE_SIZE};
    handle.updateDescriptorSets(vk::WriteDescriptorSet{.dstSet = *set_,
                                                       .dstBinding = kBindings[i],
                                                       .descriptorCount = 1,
                                                       .descriptorType = kStorage,
                                                       .pBufferInfo = &whole},
                                {});
  }
}

}  // namespace vkmr::vulkan
