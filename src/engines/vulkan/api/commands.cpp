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

Timestamps::Timestamps(const Device& device, QueueFamily family, std::uint32_t count)
    : pool_(device.handle(), {.queryType = vk::QueryType::eTimestamp, .queryCount = count}),
      valid_bits_(~std::uint64_t{0} >> (64 - family.timestamp_bits)),
      seconds_per_tick_(double{device.properties().limits.timestampPeriod} / 1e9) {}

void Timestamps::reset(const Commands& commands, std::uint32_t first, std::uint32_t count) const {
  commands.buffer().resetQueryPool(*pool_, first, count);
}

void Timestamps::write(const Commands& commands, std::uint32_t index) const {
  commands.buffer().writeTimestamp(vk::PipelineStageFlagBits::eBottomOfPipe, *pool_, index);
}

std::vector<double> Timestamps::intervals(std::uint32_t first, std::uint32_t count) const {
  const auto [result, ticks] =
      pool_.getResults<std::uint64_t>(first, count, count * sizeof(std::uint64_t),
                                      sizeof(std::uint64_t), vk::QueryResultFlagBits::e64);
  if (result != vk::Result::eSuccess) throw DeviceError("it lost the timestamps of finished work");
  std::vector<double> seconds;
  for (std::size_t i = 1; i < ticks.size(); ++i) {
    seconds.push_back(static_cast<double>((ticks[i] - ticks[i - 1]) & valid_bits_) *
                      seconds_per_tick_);
  }
  return seconds;
}

}  // namespace vkmr::vulkan
