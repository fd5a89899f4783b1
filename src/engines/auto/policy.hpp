#pragma once

#include <chrono>

#include "base/bytes.hpp"

namespace vkmr {

/// When a GPU is worth its start-up.
struct HandOverPolicy {
  /// How often progress is looked at.
  std::chrono::milliseconds interval{8};
  /// Smaller input is not even watched.
  std::uint64_t least_bytes = 32 * kMiB;
  /// The GPU is opened if the CPU seems to have this much work left.
  double seconds_to_open = 0.3;
  /// An open GPU takes over if the CPU has this much work left.
  double seconds_to_hand_over = 0.05;
  /// From this long into its turn, a GPU gives the job back if it is behind where the CPU would be.
  double trial_seconds = 0.25;
  /// The most seconds of a lead that counts in its favour: enough to get over a hiccup.
  double longest_lead = 1;
  /// It gets another turn after this long, since the cause may have been a stalled pipe or a
  /// stretch of long records. Each further wait is twice the last.
  double seconds_to_retry = 10;
  /// Until its pace is known, each processor is taken to hash this many bytes a second. Few records
  /// go faster, so a file opens the GPU at once only if it is nearly sure to repay that.
  double assumed_processor_rate = 800e6;
};

}  // namespace vkmr
