#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/engine.hpp"
#include "vulkan/platform.hpp"

namespace vkmr {

struct EngineChoice {
  /// auto, cpu, cpu:KERNEL, reference, or what select_device() takes.
  std::string device = "auto";
  bool cross_check = false;
  Tuning tuning;
  /// Whether `auto` may fork, to see whether the drivers crash before it loads them.
  bool tries_drivers_apart = false;
  vulkan::Notify notify;
};

/// Throws DeviceError if a forced device is missing or fails.
std::unique_ptr<Engine> select_engine(const EngineChoice& choice, SchemeId scheme);

/// Whether that choice of device forces one of Vulkan's.
bool names_vulkan_device(std::string_view device);

/// The best of all devices for `vulkan`; else the one with that index, or the best one whose name
/// holds that text in any case. Throws DeviceError if there is none.
const vulkan::DeviceInfo& select_device(std::span<const vulkan::DeviceInfo> devices,
                                        std::string_view wanted);

}  // namespace vkmr
