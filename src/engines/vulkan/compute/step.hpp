#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "engines/report.hpp"
#include "engines/vulkan/compute/slice.hpp"

namespace vkmr::vulkan {

/// The parts of an open device that steps work with.
struct ComputeResources {
  const Ring& ring;
  const Pipelines& pipelines;
  Commands& commands;
  /// Only if stages are timed.
  const std::optional<Timestamps>& step_times;
  std::deque<Slice>& slices;
};

/// One submit to the compute queue: a row of phases with barriers between them. Slices that wait to
/// be reduced advance by a pass in each phase, so the narrow top of one tree runs beside the map of
/// the next.
class Step {
 public:
  /// Enough for a step's scans and maps, and for two slices reduced one level at a time.
  static constexpr std::uint32_t kTimestamps = 128;

  Step(const ComputeResources& resources, const std::deque<Slice*>& closed);

  [[nodiscard]] const Commands& commands() const { return resources_.commands; }

  /// Ends the phase that has the commands recorded since the last one.
  void end_phase(std::optional<Stage> stage);
  /// Adds phases until the slice is reduced.
  void finish_reducing(const Slice& slice);
  /// Waits for the device, and adds what it timed.
  void run(StageTimes& times);

 private:
  /// Returns the stage of what it recorded.
  std::optional<Stage> reduce_further();
  void barrier(std::optional<Stage> stage);

  ComputeResources resources_;
  const std::deque<Slice*>& closed_;
  /// What each timed interval was spent on.
  std::vector<std::optional<Stage>> intervals_;
};

}  // namespace vkmr::vulkan
