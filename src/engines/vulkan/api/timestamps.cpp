#include "engines/vulkan/api/timestamps.hpp"

namespace vkmr::vulkan {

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
