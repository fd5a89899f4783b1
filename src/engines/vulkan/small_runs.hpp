#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/mutex.hpp"
#include "engines/engine.hpp"
#include "engines/vulkan/compute/slice.hpp"

namespace vkmr::vulkan {

struct DeviceResources;

/// Takes the runs of many threads through one device together. Each run starts no thread, and has a
/// seat: one slot of the ring and a small slice of its own.
///
/// A small tree cannot fill a GPU, so its time goes on submits and barriers. Here one step takes
/// the batches of up to twelve runs from upload to roots, and they share all of that. Each thread
/// counts its own records first, so that a step can be planned in advance and holds no bad input.
class SmallRuns {
 public:
  explicit SmallRuns(DeviceResources& resources) : resources_(resources) {}

  /// Safe from several threads, while nothing else uses the ring. If there is no memory for a seat,
  /// it takes no record and returns nothing.
  std::optional<RunResult> try_run(BatchSource& source, const CompactRange& tree,
                                   const RunRequest& request);

 private:
  struct Seat {
    std::uint32_t slot = 0;
    std::optional<Slice> slice;
  };
  class HeldSeat;
  struct Work;

  RunResult run(const HeldSeat& seat, RunBatches& batches, CompactRange tree);
  /// Returns once this thread or another has taken the work through a step.
  void wait_for_step(Work& work);
  void take_step(std::span<Work* const> group);

  DeviceResources& resources_;

  Mutex mutex_;
  Condition seat_freed_;
  std::deque<Seat> seats_ VKMR_GUARDED_BY(mutex_);
  std::vector<Seat*> free_seats_ VKMR_GUARDED_BY(mutex_);

  Condition step_ended_;
  std::vector<Work*> waiting_ VKMR_GUARDED_BY(mutex_);
  bool is_stepping_ VKMR_GUARDED_BY(mutex_) = false;
  /// Why a step failed. None is taken after that.
  std::optional<std::string> failure_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr::vulkan
