#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "engines/engine.hpp"
#include "engines/tuning.hpp"
#include "engines/vulkan/api/device_info.hpp"

/// What the rest of the program sees of Vulkan. All failures are DeviceError.
namespace vkmr::vulkan {

/// This many small trees keep a GPU busy, however few processors there are. Two submits take up to
/// twelve each, while the others are being read.
inline constexpr unsigned kTreesAtOnce = 28;

/// "vulkan" selects the best device, and "gpu" the best one that is not software. A short number
/// selects the device with that index, and other text the best device whose name contains it,
/// ignoring case. Throws DeviceError if no device matches.
const DeviceInfo& select_device(std::span<const DeviceInfo> devices, std::string_view wanted);

class Instance;

/// The loader and its drivers. Opening them takes a good part of a second on some machines.
class Platform {
 public:
  static std::unique_ptr<Platform> open(Notify notify = {});
  explicit Platform(Notify notify);

  [[nodiscard]] const std::vector<DeviceInfo>& devices() const;
  /// In the engine, several threads read batches into a ring while the calling thread submits the
  /// shaders. It has reproduced known answers, and may outlive the platform.
  [[nodiscard]] std::unique_ptr<Engine> make_engine(const DeviceInfo& device, const Scheme& scheme,
                                                    const Tuning& tuning) const;
  [[nodiscard]] Ceilings measure_ceilings(const DeviceInfo& device, const Scheme& scheme) const;

 private:
  std::shared_ptr<const Instance> instance_;
};

}  // namespace vkmr::vulkan
