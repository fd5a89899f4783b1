#pragma once

#include <array>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engines/engine.hpp"
#include "engines/vulkan/platform.hpp"
#include "input/bytes/byte_input.hpp"

namespace vkmr::bench {

/// The output of `rndm 42 COUNT 127`, in memory.
class Workload {
 public:
  /// The counts whose roots each scheme knows.
  static constexpr std::array<std::uint64_t, 5> kCounts{1 << 11, 1 << 14, 1 << 17, 1 << 20,
                                                        1 << 23};
  /// Lines have 1 to 126 bytes, each size as often, and an LF.
  static constexpr double kBytesPerLine = 64.5;

  static double compressions_per_leaf(const Scheme& scheme);

  explicit Workload(std::uint64_t count);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] Bytes bytes() const { return bytes_; }

  struct Run {
    double seconds;
    RunReport report;
  };
  /// Throws DeviceError if the engine finds a wrong root.
  Run run(Engine& engine) const { return run(engine, ByteInput(memory_storage(bytes_))); }
  /// The seconds for the same lines from a pipe, while they are being made.
  [[nodiscard]] double time_from_pipe(Engine& engine) const;
  /// The seconds that a bare read loop takes to empty that pipe.
  [[nodiscard]] double time_bare_pipe() const;

 private:
  Run run(Engine& engine, ByteInput input) const;

  std::uint64_t count_;
  std::vector<std::uint8_t> bytes_;
};

enum class Unit { input_bytes, nodes };

/// One line of a device's table.
struct Measurement {
  std::string_view name;
  Unit unit;
  /// How many of the unit the workload has.
  double amount;
  /// Nothing if the device does not have the stage, or cannot time it.
  std::optional<double> seconds;
  /// The most units a second. It is never below rate(): a stage that beats its trial has shown what
  /// the device can do.
  std::optional<double> ceiling;

  [[nodiscard]] std::optional<double> rate() const {
    return seconds > 0 ? std::optional(amount / *seconds) : std::nullopt;
  }
  [[nodiscard]] std::optional<double> share() const {
    return rate() && ceiling ? std::optional(*rate() / *ceiling) : std::nullopt;
  }
};

/// How long the workload's leaves and nodes took in one form of the hash.
struct FormTiming {
  HashForm form;
  /// Whether vkmr uses it on this device.
  bool is_chosen;
  /// The device's own time. It is absent if the device has no clock, or if the form did not run.
  std::optional<double> seconds;
  std::exception_ptr failure;
};

struct DeviceResult {
  std::string name;
  /// Only for Vulkan's devices.
  std::optional<std::string> driver;
  std::uint64_t records = 0;
  std::uint64_t bytes = 0;
  /// The pipe and the whole job come last.
  std::vector<Measurement> measurements;
  std::vector<FormTiming> forms;

  [[nodiscard]] const Measurement& whole_job() const { return measurements.back(); }
  [[nodiscard]] const Measurement& pipe() const { return measurements.at(measurements.size() - 2); }
};

/// Measures devices on as much work as suits each. Throws DeviceError at a wrong root.
class Bench {
 public:
  explicit Bench(const Scheme& scheme) : scheme_(scheme) {}

  DeviceResult measure_cpu();
  DeviceResult measure_gpu(const vulkan::Platform& platform, const vulkan::DeviceInfo& device);

 private:
  const Workload& workload_for(const Ceilings& ceilings, double seconds);

  const Scheme& scheme_;
  std::optional<Workload> workload_;
};

}  // namespace vkmr::bench
