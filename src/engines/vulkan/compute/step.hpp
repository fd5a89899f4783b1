#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "engines/report.hpp"
#include "engines/vulkan/compute/device_resources.hpp"

namespace vkmr::vulkan {

/// A batch in the ring whose records a step counts or places.
struct ScannedBatch {
  std::uint32_t slot = 0;
  /// The offset just after the batch's last byte.
  std::uint32_t end = 0;
  /// The position in a slice of the batch's first record. Only Step::place() uses it.
  std::uint32_t first = 0;
};

/// One submit to the compute queue: a row of phases with barriers between them. Slices that wait to
/// be reduced advance by a pass in each phase, so the narrow top of one tree runs beside the map of
/// the next.
class Step {
 public:
  /// Enough for a step's scans and maps, and for two slices reduced one level at a time.
  static constexpr std::uint32_t kTimestamps = 128;

  Step(DeviceResources& resources, Commands& commands, const std::deque<Slice*>& closed);

  [[nodiscard]] const Commands& commands() const { return commands_; }

  /// Adds two phases that count the records of up to shader::kMaxScanBatches batches. After run(),
  /// Ring::sums_of() has the counts.
  void count(std::span<const ScannedBatch> batches);
  /// Writes where the records of counted batches lie into the slice. The caller ends the phase.
  void place(std::span<const ScannedBatch> batches, const Slice& slice) const;
  /// Puts a barrier after the commands recorded so far, whose time is added to `stage`.
  void end_phase(std::optional<Stage> stage);
  /// Adds phases until the slice is reduced.
  void finish_reducing(const Slice& slice);
  /// Submits the step, waits for the device, and adds the times of its phases to `times`.
  void run(StageTimes& times);

 private:
  void dispatch_scan(Shader kind, std::span<const ScannedBatch> batches, vk::DescriptorSet bindings,
                     std::uint32_t slice_width = 0) const;
  /// Advances the oldest slice that is not yet reduced. Returns the stage of what it recorded.
  std::optional<Stage> reduce_further();
  void barrier(std::optional<Stage> stage);

  DeviceResources& resources_;
  Commands& commands_;
  const std::deque<Slice*>& closed_;
  /// What each timed interval was spent on.
  std::vector<std::optional<Stage>> intervals_;
};

}  // namespace vkmr::vulkan
