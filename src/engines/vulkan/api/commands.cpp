#include "engines/vulkan/api/commands.hpp"

#include <utility>

namespace vkmr::vulkan {
namespace {

constexpr auto kWorkStages =
    vk::PipelineStageFlagBits::eComputeShader | vk::PipelineStageFlagBits::eTransfer;
constexpr auto kWrites = vk::AccessFlagBits::eShaderWrite | vk::AccessFlagBits::eTransferWrite;
constexpr auto kReads = vk::AccessFlagBits::eShaderRead | vk::AccessFlagBits::eTransferRead;

}  // namespace

Commands::Commands(Device& device, Queue& queue)
    : device_(device),
      queue_(queue),
      pool_(device.handle(), {.queueFamilyIndex = queue.family().index}),
      buffer_(std::move(device.handle().allocateCommandBuffers(
          {.commandPool = *pool_, .commandBufferCount = 1})[0])),
      fence_(device.handle(), vk::FenceCreateInfo{}) {}

void Commands::begin() {
  pool_.reset();
  buffer_.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
}

void Commands::barrier() const {
  buffer_.pipelineBarrier(
      kWorkStages, kWorkStages, {},
      vk::MemoryBarrier{.srcAccessMask = kWrites, .dstAccessMask = kWrites | kReads}, {}, {});
}

void Commands::show_host() const {
  buffer_.pipelineBarrier(
      kWorkStages, vk::PipelineStageFlagBits::eHost, {},
      vk::MemoryBarrier{.srcAccessMask = kWrites, .dstAccessMask = vk::AccessFlagBits::eHostRead},
      {}, {});
}

void Commands::copy(const Buffer& from, const Buffer& to,
                    std::span<const vk::BufferCopy> regions) const {
  buffer_.copyBuffer(from.handle(), to.handle(),
                     {static_cast<std::uint32_t>(regions.size()), regions.data()});
}

void Commands::run() {
  buffer_.end();
  device_.handle().resetFences(*fence_);
  queue_.submit(*buffer_, *fence_);
  device_.wait_for(fence_);
}

}  // namespace vkmr::vulkan
