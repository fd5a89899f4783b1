#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

#include "input/batch.hpp"

namespace vkmr::vulkan {

/// A batch that the device can read.
struct LoadedBatch {
  std::uint32_t slot = 0;
  /// Without its list of records.
  Batch batch;
};

/// Removes and returns up to `most` items from the front.
template <class Item>
std::vector<Item> take_first(std::vector<Item>& items, std::ptrdiff_t most) {
  const auto end = items.begin() + std::min(std::ssize(items), most);
  std::vector<Item> taken(std::make_move_iterator(items.begin()), std::make_move_iterator(end));
  items.erase(items.begin(), end);
  return taken;
}

/// Passes the slots of the ring from the threads that fill them to the scheduler,
/// and back. After cancel(), calls that would wait throw Cancelled.
///
/// Readers also wait while the device has a tenth of a second of work before it. So a slow device
/// does not take in a whole ring, which it would have to finish before the CPU could take over.
class RingQueue {
 public:
  explicit RingQueue(std::uint32_t slots);

  // For readers and uploaders. A reader takes its slot before its batch, so the oldest batch
  // never lacks a slot.

  void add_feeder();
  void remove_feeder();
  std::uint32_t acquire();
  void deliver(LoadedBatch loaded);
  /// For a slot that got no batch.
  void release(std::uint32_t slot);

  // For the scheduler.

  /// As many batches as one scan takes, in any order. While readers have room it waits a little for
  /// several, since a small step leaves most of a GPU idle. Without `has_other_work` it gives none
  /// only if all feeders have left.
  std::vector<LoadedBatch> take(bool has_other_work);
  /// Frees the slots of the batches that one step has hashed in that time.
  void finish(std::span<const LoadedBatch> hashed, double seconds);

  void cancel();

 private:
  static constexpr std::size_t kLeastBacklog = 2;

  [[nodiscard]] bool has_room() const VKMR_REQUIRES(mutex_) {
    return !free_.empty() && backlog_ < most_backlog_;
  }
  [[nodiscard]] bool worth_a_step(bool has_other_work) const VKMR_REQUIRES(mutex_);

  Mutex mutex_;
  Condition slot_freed_;
  Condition step_due_;
  std::vector<std::uint32_t> free_ VKMR_GUARDED_BY(mutex_);
  std::vector<LoadedBatch> loaded_ VKMR_GUARDED_BY(mutex_);
  std::size_t enough_;
  /// The batches that are delivered and not yet finished.
  std::size_t backlog_ VKMR_GUARDED_BY(mutex_) = 0;
  std::size_t most_backlog_ VKMR_GUARDED_BY(mutex_) = kLeastBacklog;
  unsigned feeders_ VKMR_GUARDED_BY(mutex_) = 0;
  bool cancelled_ VKMR_GUARDED_BY(mutex_) = false;
};

}  // namespace vkmr::vulkan
