#pragma once

#include <span>

#include "engines/vulkan/api/buffer.hpp"

namespace vkmr::vulkan {

/// A command buffer that one thread records, runs and waits for, again and again.
class Commands {
 public:
  Commands(Device& device, Queue& queue);

  void begin();
  [[nodiscard]] const vk::raii::CommandBuffer& buffer() const { return buffer_; }
  /// Later shaders and copies see all that earlier ones wrote. For compute queues only.
  void barrier() const;
  /// After run(), the host sees what earlier shaders and copies wrote.
  void show_host() const;
  void copy(const Buffer& from, const Buffer& to, std::span<const vk::BufferCopy> regions) const;
  /// Returns once the device has done it all.
  void run();

 private:
  Device& device_;
  Queue& queue_;
  vk::raii::CommandPool pool_;
  vk::raii::CommandBuffer buffer_;
  vk::raii::Fence fence_;
};

}  // namespace vkmr::vulkan
