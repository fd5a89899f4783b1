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
  /// Its list of records is empty, since the reader has reused that memory.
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
/// Readers also wait while a tenth of a second of work is queued for the device. Otherwise a slow
/// device would have to finish a whole ring before the CPU could take over.
class RingQueue {
 public:
  explicit RingQueue(std::uint32_t slots);

  // For readers and uploaders. A reader takes its slot before its batch, so the oldest batch
  // never lacks a slot.

  std::uint32_t acquire();
  void deliver(LoadedBatch loaded);
  /// Gives back a slot that got no batch.
  void release(std::uint32_t slot);
  /// Says that no more batches will be delivered.
  void close();

  // For the scheduler.

  /// Returns at most as many batches as one scan takes, in any order. While readers have room, it
  /// waits a little for several, since a small step leaves most of a GPU idle. Unless the caller
  /// `has_other_work`, an empty result means that the queue is closed.
  std::vector<LoadedBatch> take(bool has_other_work);
  /// Frees the slots of the batches that one step has hashed. The step took `seconds`.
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
  /// This many loaded batches are worth a step.
  std::size_t enough_;
  /// The batches that are delivered and not yet finished.
  std::size_t backlog_ VKMR_GUARDED_BY(mutex_) = 0;
  std::size_t most_backlog_ VKMR_GUARDED_BY(mutex_) = kLeastBacklog;
  bool closed_ VKMR_GUARDED_BY(mutex_) = false;
  bool cancelled_ VKMR_GUARDED_BY(mutex_) = false;
};

}  // namespace vkmr::vulkan
