#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "engines/engine.hpp"
#include "engines/tuning.hpp"
#include "engines/vulkan/api/device_info.hpp"

namespace vkmr {

struct EngineChoice {
  /// auto, cpu, cpu:KERNEL, reference, or what vulkan::select_device() takes.
  std::string device = "auto";
  bool cross_check = false;
  Tuning tuning;
  /// Whether `auto` may fork, to see whether the drivers crash before it loads them.
  bool tries_drivers_in_child = false;
  vulkan::Notify notify;
};

/// Throws DeviceError if a forced device is missing or fails. With a cross-check, the first run
/// does.
std::unique_ptr<Engine> select_engine(const EngineChoice& choice, const Scheme& scheme);

/// How many small trees keep such an engine busy.
unsigned trees_at_once(const EngineChoice& choice);

/// Whether that choice of device forces one of Vulkan's.
bool names_vulkan_device(std::string_view device);

}  // namespace vkmr
