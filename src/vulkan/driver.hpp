#pragma once

#include <deque>
#include <map>
#include <span>

#include "input/batch_reader.hpp"
#include "vulkan/ring_queue.hpp"
#include "vulkan/shader_layout.hpp"
#include "vulkan/step.hpp"

namespace vkmr::vulkan {

/// Takes loaded batches through the device, for one run. A batch needs two steps: one counts its
/// records, which tells the host where those of the next batch go, and a later one hashes them.
class Driver {
 public:
  Driver(Workshop& workshop, BatchReader& reader, Content content, RingQueue& queue,
         CompactRange& tree, TreeObserver* observer);

  /// Returns when the readers have left and all their records are in the tree.
  StageTimes run();

 private:
  struct CountedBatch : LoadedBatch {
    /// How many of its records are in a slice.
    std::uint64_t placed = 0;
  };

  void take_step(const std::vector<LoadedBatch>& fresh);
  void count(Step& step, const std::vector<LoadedBatch>& fresh) const;
  void accept_counts(const std::vector<LoadedBatch>& fresh);
  void fill_slices(Step& step);
  void fill_slice(Step& step, Slice& slice);
  Slice* open_slice(Step& step);
  void close_slice();
  void harvest();
  [[nodiscard]] bool can_place() const { return counted_.contains(next_sequence_); }
  [[nodiscard]] shader::ScanParameters scan_parameters() const;

  Workshop& workshop_;
  const Ring& ring_;
  BatchReader& reader_;
  Content content_;
  RingQueue& queue_;
  CompactRange& tree_;
  TreeObserver* observer_;

  std::map<std::uint64_t, CountedBatch> counted_;
  std::uint64_t next_sequence_ = 0;
  std::uint64_t next_leaf_;
  /// The batches whose last records this step hashes.
  std::vector<LoadedBatch> finishing_;
  Slice* filling_ = nullptr;
  /// In the order of their leaves.
  std::deque<Slice*> closed_;
  StageTimes times_;
};

}  // namespace vkmr::vulkan
