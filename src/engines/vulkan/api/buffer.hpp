#pragma once

#include <cstdint>

#include "engines/vulkan/api/device.hpp"

namespace vkmr::vulkan {

enum class Memory {
  /// For the device alone.
  device,
  /// The same, written by the upload queue and read by the compute queue.
  uploaded,
  /// Mapped, and cached by the host if the device offers that.
  host,
};

/// A buffer with an allocation of its own.
class Buffer {
 public:
  /// Throws AllocationRefused if the memory is not to be had.
  Buffer(Device& device, std::uint64_t size, Memory memory);

  [[nodiscard]] vk::Buffer handle() const { return *buffer_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  // For Memory::host:

  [[nodiscard]] std::uint8_t* data() const { return data_; }
  /// If not, the host must write it in order and next to never read it.
  [[nodiscard]] bool is_cached() const;
  /// Lets the device see what the host wrote. `offset` is a multiple of kMappingAlignment.
  void publish(std::uint64_t offset, std::uint64_t size) const;
  /// Lets the host see what the device wrote.
  void refresh() const;

  /// The largest nonCoherentAtomSize that a device may have.
  static constexpr std::uint64_t kMappingAlignment = 256;

 private:
  void allocate(Device& device, Memory memory);
  [[nodiscard]] bool is_coherent() const;

  const vk::raii::Device* device_;
  std::uint64_t size_;
  vk::MemoryPropertyFlags properties_;
  vk::raii::DeviceMemory memory_ = nullptr;
  vk::raii::Buffer buffer_ = nullptr;
  std::uint8_t* data_ = nullptr;
};

}  // namespace vkmr::vulkan
