#pragma once

#include <deque>
#include <map>
#include <vector>

#include "engines/engine.hpp"
#include "engines/vulkan/compute/step.hpp"
#include "engines/vulkan/feed/ring_queue.hpp"

namespace vkmr::vulkan {

/// Takes loaded batches through the device, for one run. A batch needs two steps: one counts its
/// records, which tells the host where those of the next batch go, and a later one hashes them.
class Scheduler {
 public:
  Scheduler(DeviceResources& resources, const RunBatches& batches, RingQueue& queue,
            CompactRange& tree)
      : resources_(resources), batches_(batches), queue_(queue), tree_(tree) {}

  /// Returns when the readers have left and all their records are in the tree.
  StageTimes run();

 private:
  struct CountedBatch : LoadedBatch {
    /// How many of its records are in a slice.
    std::uint64_t placed = 0;
  };

  void take_step(std::vector<LoadedBatch> fresh);
  void accept_counts(std::vector<LoadedBatch> fresh);
  void fill_slices(Step& step);
  void fill_slice(Step& step, Slice& slice);
  Slice* open_slice(Step& step);
  void close_slice();
  void collect();
  [[nodiscard]] bool can_place() const { return counted_.contains(next_batch_); }

  DeviceResources& resources_;
  const RunBatches& batches_;
  RingQueue& queue_;
  CompactRange& tree_;

  /// The batches that wait to be placed, by their number in this run.
  std::map<std::uint64_t, CountedBatch> counted_;
  std::uint64_t next_batch_ = 0;
  std::uint64_t next_leaf_ = tree_.end();
  /// The batches whose last records this step hashes.
  std::vector<LoadedBatch> finishing_;
  Slice* filling_ = nullptr;
  /// The slices that are being reduced, in the order of their leaves.
  std::deque<Slice*> closed_;
  StageTimes times_;
};

}  // namespace vkmr::vulkan
