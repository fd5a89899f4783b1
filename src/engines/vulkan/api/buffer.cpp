#include "engines/vulkan/api/buffer.hpp"

#include <array>

#include "base/bytes.hpp"

namespace vkmr::vulkan {
namespace {

using enum vk::MemoryPropertyFlagBits;

/// Drivers list their better types first, so the first that has the properties is taken.
std::uint32_t choose_type(const vk::PhysicalDeviceMemoryProperties& memory, std::uint32_t allowed,
                          Memory kind) {
  using Flags = vk::MemoryPropertyFlags;
  const Flags ordinary = eDeviceLocal | eHostVisible | eHostCoherent | eHostCached;
  const auto wishes = kind == Memory::host
                          ? std::vector<Flags>{eHostVisible | eHostCached | eHostCoherent,
                                               eHostVisible | eHostCached, eHostVisible}
                          : std::vector<Flags>{eDeviceLocal, Flags{}};
  for (const Flags wish : wishes) {
    for (std::uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
      const Flags properties = memory.memoryTypes[i].propertyFlags;
      if ((allowed >> i & 1) != 0 && (properties & wish) == wish &&
          (properties | ordinary) == ordinary) {
        return i;
      }
    }
  }
  throw DeviceError("it has no suitable type of memory");
}

}  // namespace

Buffer::Buffer(Device& device, std::uint64_t size, Memory memory) try
    : device_(&device.handle()), size_(round_up(size, kMappingAlignment)) {
  using Usage = vk::BufferUsageFlagBits;
  const std::array families{device.compute_queue().family().index,
                            device.upload_queue().family().index};
  // Either queue may write the ring, and read a staging buffer.
  const bool shared = memory != Memory::device && families[0] != families[1];
  buffer_ = device_->createBuffer(
      {.size = size_,
       .usage = Usage::eStorageBuffer | Usage::eTransferSrc | Usage::eTransferDst,
       .sharingMode = shared ? vk::SharingMode::eConcurrent : vk::SharingMode::eExclusive,
       .queueFamilyIndexCount = shared ? 2U : 0U,
       .pQueueFamilyIndices = families.data()});

  const vk::MemoryRequirements needs = buffer_.getMemoryRequirements();
  const std::uint32_t index = choose_type(device.memory(), needs.memoryTypeBits, memory);
  const vk::MemoryType type = device.memory().memoryTypes[index];
  if (needs.size > device.memory().memoryHeaps[type.heapIndex].size) {
    throw AllocationRefused("cannot allocate {}: the heap is smaller", format_size(size_));
  }
  properties_ = type.propertyFlags;
  memory_ = device_->allocateMemory({.allocationSize = needs.size, .memoryTypeIndex = index});
  buffer_.bindMemory(*memory_, 0);
  if (memory == Memory::host) {
    data_ = static_cast<std::uint8_t*>(memory_.mapMemory(0, VK_WHOLE_SIZE));
  }
} catch (const vk::SystemError& error) {
  if (!is_out_of_memory(error)) throw;
  throw AllocationRefused("cannot allocate {}: {}", format_size(round_up(size, kMappingAlignment)),
                          explain(error));
}

bool Buffer::is_cached() const { return bool(properties_ & eHostCached); }

void Buffer::publish(std::uint64_t offset, std::uint64_t size) const {
  if (properties_ & eHostCoherent) return;
  device_->flushMappedMemoryRanges(vk::MappedMemoryRange{
      .memory = *memory_, .offset = offset, .size = round_up(size, kMappingAlignment)});
}

void Buffer::refresh() const {
  if (properties_ & eHostCoherent) return;
  device_->invalidateMappedMemoryRanges(vk::MappedMemoryRange{.memory = *memory_, .size = size_});
}

}  // namespace vkmr::vulkan
