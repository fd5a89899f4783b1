#include "engines/vulkan/compute/device_resources.hpp"

#include <array>
#include <utility>

#include "engines/vulkan/compute/step.hpp"

namespace vkmr::vulkan {

DeviceResources::DeviceResources(std::shared_ptr<const Instance> instance, const DeviceInfo& info,
                                 const Scheme& scheme, const Tuning& tuning)
    : device(std::move(instance), info),
      word_order(scheme.shader_word_order),
      reduction(choose_reduction(info, tuning)),
      sizing(device, tuning, reduction.kind),
      pipelines(device, scheme,
                std::array{Shader::count, Shader::sum, Shader::place, Shader::map,
                           reduce_shader(reduction.kind)},
                tuning.hash_form.value_or(info.hash_form)),
      commands(device, device.compute_queue()) {
  const QueueFamily family = device.compute_queue().family();
  if (tuning.times_stages && family.timestamp_bits > 0) {
    step_times.emplace(device, family, Step::kTimestamps);
  }
  while (true) {
    try {
      allocate(tuning.times_stages);
      return;
    } catch (const AllocationRefused&) {
      if (!slices.empty()) return;
      if (!sizing.shrink()) throw;
    }
  }
}

void DeviceResources::allocate(bool times_stages) {
  uploader.reset();
  ring.emplace(device, sizing.batch_size, sizing.slots, times_stages);
  if (!device.has_unified_memory()) uploader.emplace(device, *ring, sizing.staging_buffers);
  while (slices.size() < 2) {
    slices.emplace_back(device, pipelines, *ring, reduction, sizing.slice_width, word_order);
  }
}

}  // namespace vkmr::vulkan
