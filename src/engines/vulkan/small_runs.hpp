#pragma once

#include <cstdint>
#include <exception>
#include <list>
#include <optional>
#include <vector>

#include "base/mutex.hpp"
#include "engines/engine.hpp"
#include "engines/vulkan/compute/device_resources.hpp"

namespace vkmr::vulkan {

/// Takes the runs of many threads through one device together. A run starts no threads. It holds a
/// seat: one slot of the ring, a small slice and, if the device needs one, a staging buffer.
///
/// A small tree cannot fill a GPU, so most of its time is spent on submits and barriers. Here up to
/// twelve runs share those: one step takes their batches from upload to roots. Each thread counts
/// its own records first, so that a step can be planned in advance and never meets bad input.
/// Recording a step takes as long as running it, so two steps may be under way.
class SmallRuns {
 public:
  explicit SmallRuns(DeviceResources& resources);

  /// Safe from several threads, while nothing else uses the ring. If there is no memory for a seat,
  /// it takes no record and returns nothing.
  std::optional<RunResult> try_run(BatchSource& source, const CompactRange& tree,
                                   const RunRequest& request);

 private:
  struct Seat {
    std::uint32_t slot;
    Slice& slice;
    /// Null if batches are read straight into the ring.
    const Buffer* staging;
  };
  struct Work;

  RunResult run(const Seat& seat, RunBatches& batches, CompactRange tree);
  /// Returns once this thread or another has taken the work through a step.
  void wait_for_step(Work& work);
  void take_step(const std::list<Work*>& group, Commands& commands);

  DeviceResources& resources_;
  /// Each is allocated on first use, and belongs to the thread that holds the slot of that number.
  std::vector<std::optional<Slice>> slices_;
  /// It only hands out slots here. No batch is delivered to it.
  RingQueue slots_;

  Mutex mutex_;
  Condition step_ended_;
  std::list<Work*> waiting_ VKMR_GUARDED_BY(mutex_);
  /// Those that no step is using. Each is made when it is first needed.
  std::list<std::optional<Commands>> idle_commands_ VKMR_GUARDED_BY(mutex_);
  /// Why a step failed. No further step is taken after that.
  std::exception_ptr failure_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr::vulkan
