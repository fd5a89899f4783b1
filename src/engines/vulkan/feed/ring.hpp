#pragma once

#include <cstdint>
#include <optional>

#include "engines/vulkan/api/commands.hpp"
#include "engines/vulkan/api/shader_layout.hpp"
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

/// The buffers that hold batches for the shaders, one in each slot, and the results of their scans.
struct Ring {
  Ring(Device& device, std::size_t batch_size, std::uint32_t slot_count, bool times_uploads);

  /// Makes a slot's timestamps ready for its next upload.
  void reset_upload_times(const Commands& commands, std::uint32_t first_slot,
                          std::uint32_t count) const;

  /// Records the copy of a slot's first `size` bytes from a staging buffer.
  void upload(const Commands& commands, const Buffer& staging, std::uint32_t slot,
              std::uint32_t size) const;
  /// What the last step that has counted the slot found. Call sums.refresh() after that step.
  [[nodiscard]] shader::TileEntry sums_of(std::uint32_t slot) const;

  [[nodiscard]] std::uint64_t offset_of(std::uint32_t slot) const {
    return std::uint64_t{slot} * layout.size;
  }

  SlotLayout layout;
  std::uint32_t slots;
  Buffer bytes;
  Buffer tiles;
  /// The host reads this after a step that has counted.
  Buffer sums;
  /// Two timestamps for each slot, if uploads are timed.
  std::optional<Timestamps> upload_times;
};

/// The threads that read one run's input.
struct Readers {
  unsigned count;
  std::size_t batch_size;
  /// Whether they read one at a time, as from a pipe. A read into memory that is in the cache takes
  /// half as long, so each has a buffer of its own, and copies from it while the next one reads.
  bool take_turns = false;
};

/// Puts one thread's batches into slots of the ring, or into staging buffers for them.
class SlotFiller {
 public:
  /// `hasher` is for records too long for the device. A batch must fit a slot.
  SlotFiller(const Ring& ring, const Hasher& hasher, Readers readers)
      : ring_(ring), room_{.hasher = &hasher, .readers = readers.count}, readers_(readers) {}

  /// Returns the room for the next batches. Without `staging`, they go straight into the slot.
  BatchRoom& room_for(std::uint32_t slot, const Buffer* staging);
  /// Completes the slot around the batch, for the device to read. Returns how much of it is in use.
  std::uint32_t publish(const Batch& batch);

 private:
  [[nodiscard]] std::uint8_t* draft() const;

  const Ring& ring_;
  BatchRoom room_;
  Readers readers_;
  const Buffer* mapped_ = nullptr;
  std::uint64_t offset_ = 0;
  /// The batch is put together here and then copied, if readers take turns or the slot is not
  /// cached. The search for the last line reads the batch, which is very slow in such a slot.
  std::optional<BatchBuffer> cached_;
};

}  // namespace vkmr::vulkan
