#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace vkmr::test {

/// How a presented device differs from the driver below.
struct PresentedDevice {
  static constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  static constexpr VkMemoryPropertyFlags kVisible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
  static constexpr VkMemoryPropertyFlags kCoherent =
      kVisible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  static constexpr VkMemoryPropertyFlags kCached = kVisible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

  std::string_view name;
  VkPhysicalDeviceType type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  /// Heap 0 is the device's, and heap 1 the host's.
  std::vector<VkMemoryType> memory = {{kLocal, 0}, {kCoherent, 1}, {kCoherent | kCached, 1}};
  VkDeviceSize heap_size = 1024 * kMiB;
  /// What other programs have taken of heap 0.
  VkDeviceSize taken = 0;
  /// If not 0, all other limits are the least that the specification allows.
  std::uint32_t invocations = 0;
  bool has_shuffles = true;
  bool has_timestamps = true;
  bool has_copy_queue = false;
  bool is_portability_subset = false;
  bool is_radv = false;
};

inline std::vector<PresentedDevice> presented_devices() {
  using Device = PresentedDevice;
  constexpr auto kIntegrated = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  return {
      {.name = "minimum",
       .type = VK_PHYSICAL_DEVICE_TYPE_OTHER,
       .memory = {{Device::kLocal, 0}, {Device::kCoherent, 1}},
       .invocations = 128,
       .has_shuffles = false,
       .has_timestamps = false},
      // Breaks the specification, so that the validation layer has something to object to.
      {.name = "below_minimum", .invocations = 64},
      {.name = "pi4",
       .type = kIntegrated,
       .memory = {{Device::kLocal | Device::kCoherent, 0}},
       .invocations = 256,
       .has_shuffles = false},
      {.name = "pi5",
       .type = kIntegrated,
       .memory = {{Device::kLocal | Device::kCoherent, 0}},
       .invocations = 256},
      {.name = "deck",
       .type = kIntegrated,
       .memory = {{Device::kLocal, 0},
                  {Device::kCoherent, 1},
                  {Device::kLocal | Device::kCoherent, 0},
                  {Device::kCoherent | Device::kCached, 1}},
       .is_radv = true},
      {.name = "non_coherent",
       .type = kIntegrated,
       .memory = {{Device::kLocal | Device::kCoherent, 0}, {Device::kLocal | Device::kCached, 0}}},
      {.name = "discrete", .has_copy_queue = true},
      {.name = "discrete_non_coherent",
       .memory = {{Device::kLocal, 0}, {Device::kCoherent, 1}, {Device::kCached, 1}},
       .has_copy_queue = true},
      {.name = "no_timestamps", .has_timestamps = false, .has_copy_queue = true},
      {.name = "small", .heap_size = 64 * kMiB},
      {.name = "crowded", .taken = 1020 * kMiB},
      {.name = "portability",
       .type = kIntegrated,
       .memory = {{Device::kLocal, 0}, {Device::kLocal | Device::kCoherent | Device::kCached, 0}},
       .is_portability_subset = true},
  };
}

}  // namespace vkmr::test
