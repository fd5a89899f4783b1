#pragma once

#include <chrono>
#include <memory>

#include "engines/auto/gpu_opening.hpp"
#include "engines/engine.hpp"

namespace vkmr {

/// When a GPU is worth its start-up.
struct HandOverPolicy {
  /// How often progress is looked at.
  std::chrono::milliseconds interval{3};
  /// Smaller input is not even watched.
  std::uint64_t least_bytes = 32 * kMiB;
  /// The GPU is opened if the CPU seems to have this much work left.
  double seconds_to_open = 0.3;
  /// An open GPU takes over if the CPU has this much work left.
  double seconds_to_hand_over = 0.05;
  /// After this much of its turn, a GPU gives the job back if it is behind where the CPU would be.
  double trial_seconds = 0.25;
  /// A GPU's lead over the CPU counts up to this many seconds, which is enough to survive a hiccup.
  double longest_lead = 1;
  /// A GPU that fell behind gets another turn after this long, since the cause may have been a
  /// stalled pipe or a stretch of long records. Each further wait is twice the last.
  double seconds_to_retry = 10;
  /// Until the CPU's pace is known, each processor is taken to hash this many bytes a second. The
  /// figure is high, so that the GPU is opened at once only for a file that is sure to repay it.
  double assumed_processor_rate = 800e6;
};

/// Starts on `cpu` at once. Opens a GPU in the background if the input will repay it, and hands
/// over for as long as that is the faster. If the GPU fails, the CPU does its part again, provided
/// that the input can be read again.
std::unique_ptr<Engine> make_auto_engine(std::unique_ptr<Engine> cpu, GpuOpener open_gpu,
                                         const HandOverPolicy& policy = {});

}  // namespace vkmr
