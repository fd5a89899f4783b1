#pragma once

#include <cstdint>
#include <vector>

#include "engines/vulkan/api/commands.hpp"

namespace vkmr::vulkan {

/// Numbered readings of the clock of one queue family, which must have one.
class Timestamps {
 public:
  Timestamps(const Device& device, QueueFamily family, std::uint32_t count);

  /// A timestamp must be reset before each write, and only a compute queue can reset it.
  void reset(const Commands& commands, std::uint32_t first, std::uint32_t count) const;
  /// Records the moment when all earlier commands are done.
  void write(const Commands& commands, std::uint32_t index) const;
  /// The seconds from each reading to the next, once the commands have run.
  [[nodiscard]] std::vector<double> intervals(std::uint32_t first, std::uint32_t count) const;

 private:
  vk::raii::QueryPool pool_;
  std::uint64_t valid_bits_;
  double seconds_per_tick_;
};

}  // namespace vkmr::vulkan
