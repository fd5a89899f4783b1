#include "engines/vulkan/feed/ring.hpp"

#include "engines/vulkan/api/shader_layout.hpp"

namespace vkmr::vulkan {

Ring::Ring(Device& device, std::size_t batch_size, std::uint32_t slot_count, bool times_uploads)
    : layout(batch_size),
      slots(slot_count),
      bytes(device, std::uint64_t{slots} * layout.size,
            device.has_unified_memory() ? Memory::host : Memory::uploaded),
      tiles(device, std::uint64_t{slots} * layout.tile_entries * sizeof(shader::TileEntry),
            Memory::device),
      sums(device, shader::kMaxScanBatches * sizeof(shader::TileEntry), Memory::host) {
  const QueueFamily family = device.upload_queue().family();
  if (times_uploads && !device.has_unified_memory() && family.timestamp_bits > 0) {
    upload_times.emplace(device, family, 2 * slots);
  }
}

void Ring::reset_upload_times(const Commands& commands, std::uint32_t first_slot,
                              std::uint32_t count) const {
  if (upload_times) upload_times->reset(commands, 2 * first_slot, 2 * count);
}

}  // namespace vkmr::vulkan
