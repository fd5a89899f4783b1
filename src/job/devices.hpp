#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/bench.hpp"
#include "job/context.hpp"

namespace vkmr {

/// One choice of device.
struct ListedDevice {
  /// What selects it.
  std::string device;
  std::string_view type;
  std::string name;
  std::uint64_t memory = 0;
  std::optional<vulkan::DeviceInfo> vulkan;
};

std::vector<ListedDevice> list_devices(Events& events);

struct BenchResults {
  /// Gets the devices of Vulkan that will be measured, before any result.
  std::function<void(std::span<const vulkan::DeviceInfo>)> on_start;
  std::function<void(const bench::DeviceResult&)> on_result;
};

/// Measures the context's choice of device, or under `auto` all devices. One that fails is reported
/// as an event, and the others are still measured.
Failure measure_devices(const Scheme& scheme, const Context& context, const BenchResults& results);

}  // namespace vkmr
