#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/workload.hpp"
#include "engines/vulkan/platform.hpp"

namespace vkmr::bench {

enum class Unit { input_bytes, nodes };

/// One line of a device's table.
struct Measurement {
  std::string_view name;
  Unit unit;
  /// How many of the unit the workload has.
  double amount;
  /// Nothing if the device does not have the stage, or cannot time it.
  std::optional<double> seconds;
  /// In units a second.
  std::optional<double> ceiling;

  [[nodiscard]] std::optional<double> rate() const {
    return seconds > 0 ? std::optional(amount / *seconds) : std::nullopt;
  }
  [[nodiscard]] std::optional<double> share() const {
    return rate() && ceiling ? std::optional(*rate() / *ceiling) : std::nullopt;
  }
};

struct DeviceResult {
  std::string name;
  std::uint64_t records = 0;
  std::uint64_t bytes = 0;
  std::vector<Measurement> measurements;
};

/// Measures devices on as much work as suits each. Throws DeviceError at a wrong root.
class Bench {
 public:
  explicit Bench(const Scheme& scheme) : scheme_(scheme) {}

  DeviceResult measure_cpu();
  DeviceResult measure_gpu(const vulkan::Platform& platform, const vulkan::DeviceInfo& device);

 private:
  const Workload& workload_for(const Ceilings& ceilings);

  const Scheme& scheme_;
  std::unique_ptr<Workload> workload_;
};

}  // namespace vkmr::bench
