#pragma once

#include <cstdint>

#include "input/batch.hpp"

namespace vkmr::vulkan {

/// Where the parts of a slot of the ring lie. shaders/layout.h has the picture.
struct SlotLayout {
  explicit SlotLayout(std::size_t bytes_in_batch);

  std::uint32_t batch_size;
  std::uint32_t bytes_offset;
  /// A multiple of any alignment that Vulkan may ask for.
  std::uint32_t size;
  std::uint32_t tile_entries;
};

/// Completes the slot around a batch that was read into it, and returns how much of it is in use.
/// Lines too long for the device are hashed here.
std::uint32_t pack_slot(std::uint8_t* slot, const SlotLayout& layout, const Batch& batch,
                        const Hasher& hasher);

}  // namespace vkmr::vulkan
