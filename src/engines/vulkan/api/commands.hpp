#pragma once

#include <cstdint>
#include <span>
#include <vector>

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

/// Numbered readings of the clock of one queue family, which must have one.
class Timestamps {
 public:
  Timestamps(const Device& device, QueueFamily family, std::uint32_t count);

  /// A timestamp must be reset before each write, and only a compute queue can reset it.
  void reset(const Commands& commands, std::uint32_t first, std::uint32_t count) const;
  /// Records the moment when all earlier commands are done.
  void write(const Commands& commands, std::uint32_t index) const;
  /// The seconds from each reading to the next, once the commands have run.
  [[nodiscard]] std::vector<double> intervals(std::uint32_t first, std::uint32_t count) const;

 private:
  vk::raii::QueryPool pool_;
  std::uint64_t valid_bits_;
  double seconds_per_tick_;
};

}  // namespace vkmr::vulkan
