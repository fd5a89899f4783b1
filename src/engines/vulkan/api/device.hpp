#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "base/mutex.hpp"
#include "engines/vulkan/api/device_info.hpp"
#include "engines/vulkan/api/instance.hpp"
#include "os/threads.hpp"

namespace vkmr::vulkan {

struct QueueFamily {
  std::uint32_t index = 0;
  /// This is 0 if the family has no timestamps.
  std::uint32_t timestamp_bits = 0;
};

/// A queue that several threads may submit to.
class Queue {
 public:
  Queue(const vk::raii::Device& device, QueueFamily family)
      : family_(family), queue_(device, family.index, 0) {}

  [[nodiscard]] QueueFamily family() const { return family_; }
  void submit(vk::CommandBuffer commands, vk::Fence fence);

 private:
  QueueFamily family_;
  Mutex mutex_;
  vk::raii::Queue queue_ VKMR_GUARDED_BY(mutex_);
};

/// A logical device and its queues.
class Device {
 public:
  Device(std::shared_ptr<const Instance> instance, DeviceInfo info);

  [[nodiscard]] const Instance& instance() const { return *instance_; }
  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] const vk::raii::Device& handle() const { return device_; }
  [[nodiscard]] const vk::PhysicalDeviceProperties& properties() const { return properties_; }
  [[nodiscard]] const vk::PhysicalDeviceMemoryProperties& memory() const { return memory_; }
  /// The most bytes in a buffer that a shader reads.
  [[nodiscard]] std::uint64_t largest_buffer() const { return largest_buffer_; }
  /// Whether shaders read the host's memory as fast as any, so that nothing needs uploading.
  [[nodiscard]] bool has_unified_memory() const { return has_unified_memory_; }

  Queue& compute_queue() { return compute_queue_; }
  /// A copy engine that runs beside the shaders, or else the compute queue.
  Queue& upload_queue() { return copy_queue_ ? *copy_queue_ : compute_queue_; }

  /// Sleeps until the fence is signalled. Throws if that takes far longer than any work of ours.
  void wait_for(const vk::raii::Fence& fence);
  /// Whether a wait has failed, so that submitted work may still be running.
  [[nodiscard]] bool stuck() const { return stuck_; }

 private:
  std::shared_ptr<const Instance> instance_;
  DeviceInfo info_;
  const vk::raii::PhysicalDevice& physical_;
  vk::PhysicalDeviceProperties properties_;
  vk::PhysicalDeviceMemoryProperties memory_;
  std::uint64_t largest_buffer_;
  bool has_unified_memory_;
  QueueFamily compute_family_;
  std::optional<QueueFamily> copy_family_;
  vk::raii::Device device_;
  Queue compute_queue_;
  std::optional<Queue> copy_queue_;
  std::atomic<bool> stuck_ = false;
};

/// Keeps the object alive, and reachable, until the process ends.
void abandon(const void* object);

/// Deletes an object that has a `device` and all that was made on it, unless that could crash or
/// wait for ever: if the device is stuck, or exit() may have torn its driver down.
struct DeleteIfSafe {
  template <class Owner>
  void operator()(Owner* owner) const {
    if (owner->device.stuck() || os::is_exiting()) return abandon(owner);
    delete owner;
  }
};

}  // namespace vkmr::vulkan
