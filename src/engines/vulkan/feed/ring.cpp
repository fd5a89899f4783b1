#include "engines/vulkan/feed/ring.hpp"

#include <cstring>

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

void Ring::upload(const Commands& commands, const Buffer& staging, std::uint32_t slot,
                  std::uint32_t size) const {
  const vk::BufferCopy region{.dstOffset = offset_of(slot),
                              .size = round_up<std::uint64_t>(size, Buffer::kMappingAlignment)};
  commands.copy(staging, bytes, {&region, 1});
}

std::array<shader::TileEntry, shader::kMaxScanBatches> Ring::read_sums() const {
  sums.refresh();
  std::array<shader::TileEntry, shader::kMaxScanBatches> entries{};
  std::memcpy(entries.data(), sums.data(), sizeof entries);
  return entries;
}

BatchRoom& SlotFiller::room_for(std::uint32_t slot, const Buffer* staging) {
  mapped_ = staging != nullptr ? staging : &ring_.bytes;
  offset_ = staging != nullptr ? 0 : ring_.offset_of(slot);
  if (!cached_ && !mapped_->is_cached()) cached_.emplace(ring_.layout.size);
  room_.buffer = {draft() + ring_.layout.bytes_offset, batch_size_};
  return room_;
}

std::uint32_t SlotFiller::publish(const Batch& batch) {
  const std::uint32_t size = pack_slot(draft(), ring_.layout, batch, *room_.hasher);
  if (cached_) std::memcpy(mapped_->data() + offset_, draft(), size);
  mapped_->publish(offset_, size);
  return size;
}

std::uint8_t* SlotFiller::draft() const {
  return cached_ ? cached_->data() : mapped_->data() + offset_;
}

}  // namespace vkmr::vulkan
