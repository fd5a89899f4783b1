#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "engines/tuning.hpp"

namespace vkmr::vulkan {

/// From best to worst.
enum class DeviceType { discrete, integrated, virtualised, other, software };

inline std::string_view type_name(DeviceType type) {
  constexpr std::array kNames{"discrete", "integrated", "virtual", "other", "software"};
  return kNames.at(static_cast<std::size_t>(type));
}

struct DeviceInfo {
  /// The device's position in the loader's list.
  std::size_t index = 0;
  std::string name;
  /// The driver's name and version, as far as the driver tells them.
  std::string driver;
  DeviceType type = DeviceType::other;
  std::uint32_t min_subgroup_size = 1;
  std::uint32_t max_subgroup_size = 1;
  /// Whether it can run the subgroup reduction.
  bool has_shuffles = false;
  /// A GPU like a Raspberry Pi's: no match for the CPU, and slow to compile shaders.
  bool is_small = false;
  /// The form of the hash that suits the driver's compiler.
  HashForm hash_form = HashForm::unrolled;
  /// The size of its largest device-local heap.
  std::uint64_t memory = 0;
  /// What it lacks, if vkmr cannot run on it.
  std::optional<std::string> obstacle;
};

/// Tells the user why there will be a long wait. It may be empty.
using Notify = std::function<void(std::string_view)>;

}  // namespace vkmr::vulkan
