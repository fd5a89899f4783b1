#pragma once

#include <cstdint>

#include "engines/vulkan/api/device.hpp"

namespace vkmr::vulkan {

enum class Memory {
  /// Only the compute queue uses it.
  device,
  /// It lies on the device, where the upload queue writes it and the compute queue reads it.
  uploaded,
  /// Mapped, and cached by the host if the device offers that.
  host,
};

/// A buffer with an allocation of its own.
class Buffer {
 public:
  /// Throws AllocationRefused if there is not enough memory.
  Buffer(Device& device, std::uint64_t size, Memory memory);

  [[nodiscard]] vk::Buffer handle() const { return *buffer_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  // For Memory::host:

  [[nodiscard]] std::uint8_t* data() const { return data_; }
  /// Memory that is not cached must be written in order, and is very slow to read.
  [[nodiscard]] bool is_cached() const;
  /// Lets the device see what the host wrote. `offset` is a multiple of kMappingAlignment.
  void publish(std::uint64_t offset, std::uint64_t size) const;
  /// Lets the host see what the device wrote.
  void refresh() const;

  /// The largest nonCoherentAtomSize that a device may have.
  static constexpr std::uint64_t kMappingAlignment = 256;

 private:
  const vk::raii::Device* device_;
  std::uint64_t size_;
  vk::MemoryPropertyFlags properties_;
  vk::raii::DeviceMemory memory_ = nullptr;
  vk::raii::Buffer buffer_ = nullptr;
  std::uint8_t* data_ = nullptr;
};

}  // namespace vkmr::vulkan
