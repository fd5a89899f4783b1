#pragma once

#include <optional>

#include "engines/vulkan/api/timestamps.hpp"
#include "engines/vulkan/feed/slot.hpp"

namespace vkmr::vulkan {

/// The batches that shaders can read, each in a slot of one buffer, and what scans find in them.
struct Ring {
  Ring(Device& device, std::size_t batch_size, std::uint32_t slot_count, bool times_uploads);

  /// Makes a slot's timestamps ready for its next upload.
  void reset_upload_times(const Commands& commands, std::uint32_t first_slot,
                          std::uint32_t count) const;

  [[nodiscard]] std::uint64_t offset_of(std::uint32_t slot) const {
    return std::uint64_t{slot} * layout.size;
  }

  SlotLayout layout;
  std::uint32_t slots;
  Buffer bytes;
  Buffer tiles;
  /// The sums of the batches that one step has counted.
  Buffer sums;
  /// Two for each slot.
  std::optional<Timestamps> upload_times;
};

}  // namespace vkmr::vulkan
