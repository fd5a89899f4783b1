#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "engines/engine.hpp"
#include "engines/tuning.hpp"
#include "engines/vulkan/api/device_info.hpp"

/// What the rest of the program sees of Vulkan. All failures are DeviceError.
namespace vkmr::vulkan {

/// The small trees that keep a GPU busy, however few processors there are. One submit takes twelve,
/// while as many more are being read.
inline constexpr unsigned kTreesAtOnce = 24;

/// The best of all devices for `vulkan`, and the best that is not software for `gpu`. Otherwise the
/// one with that index, or the best one whose name holds that text in any case. Throws DeviceError
/// if there is none.
const DeviceInfo& select_device(std::span<const DeviceInfo> devices, std::string_view wanted);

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
