#pragma once

#include <array>
#include <cstddef>
#include <exception>
#include <optional>
#include <string>
#include <string_view>

namespace vkmr {

enum class Stage { upload, scan, map, reduce };

inline constexpr std::array<std::string_view, 4> kStageNames{"upload", "scan", "map", "reduce"};

/// The seconds spent on each stage, where a device has that stage and can time it.
class StageTimes {
 public:
  [[nodiscard]] std::optional<double> operator[](Stage stage) const {
    return seconds_[static_cast<std::size_t>(stage)];
  }
  void add(Stage stage, double seconds) {
    seconds_[static_cast<std::size_t>(stage)] = (*this)[stage].value_or(0) + seconds;
  }
  void add(const StageTimes& more, double weight = 1) {
    for (std::size_t i = 0; i < seconds_.size(); ++i) {
      if (more.seconds_[i]) add(static_cast<Stage>(i), weight * *more.seconds_[i]);
    }
  }

 private:
  std::array<std::optional<double>, kStageNames.size()> seconds_;
};

/// What a device does when nothing but one kind of work holds it back.
struct Ceilings {
  /// Nothing where a GPU's memory is unified, so that there is no upload.
  std::optional<double> upload_bytes_per_second;
  /// Merely looking at each byte.
  double scan_bytes_per_second = 0;
  double compressions_per_second = 0;
  double nodes_per_second = 0;
};

/// Who did the work of one run.
struct RunReport {
  std::string device;
  /// Only if a GPU took part.
  std::optional<StageTimes> stages;
  /// The CPU engine's, as the mean over its threads. Its upload is the reading.
  StageTimes cpu_stages;
  /// What kept a GPU from its part, which the CPU then did.
  std::exception_ptr gpu_failure;

  /// Takes in a further run of the same job.
  void add(const RunReport& part) {
    if (!stages && !part.device.empty()) device = part.device;
    if (part.stages) (stages ? *stages : stages.emplace()).add(*part.stages);
    if (part.gpu_failure) gpu_failure = part.gpu_failure;
  }
};

}  // namespace vkmr
