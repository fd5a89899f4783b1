#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/engine.hpp"

/// What the rest of the program sees of Vulkan. All failures are DeviceError.
namespace vkmr::vulkan {

/// From best to worst.
enum class DeviceType { discrete, integrated, virtualised, other, software };

std::string_view type_name(DeviceType type);

struct DeviceInfo {
  /// In the order in which the loader lists devices.
  std::size_t index = 0;
  std::string name;
  DeviceType type = DeviceType::other;
  std::uint32_t min_subgroup_size = 1;
  std::uint32_t max_subgroup_size = 1;
  /// Whether it can run the subgroup reduction.
  bool has_shuffles = false;
  /// A GPU like a Raspberry Pi's: no match for the CPU, and slow to compile shaders.
  bool is_small = false;
  /// The size of its largest device-local heap.
  std::uint64_t memory = 0;
  /// What it lacks, if vkmr cannot run on it.
  std::optional<std::string> obstacle;
};

/// Tells the user why there will be a long wait. It may be empty.
using Notify = std::function<void(std::string_view)>;

/// The loader and its drivers. Opening them takes a good part of a second on some machines.
class Platform {
 public:
  static std::unique_ptr<Platform> open(Notify notify = {});

  virtual ~Platform() = default;

  [[nodiscard]] virtual const std::vector<DeviceInfo>& devices() const = 0;
  /// The engine has reproduced known answers, and may outlive the platform.
  [[nodiscard]] virtual std::unique_ptr<Engine> make_engine(const DeviceInfo& device,
                                                            const Scheme& scheme,
                                                            const Tuning& tuning) const = 0;
  [[nodiscard]] virtual Ceilings measure_ceilings(const DeviceInfo& device,
                                                  const Scheme& scheme) const = 0;
};

}  // namespace vkmr::vulkan
