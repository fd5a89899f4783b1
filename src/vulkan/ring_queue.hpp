#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <mutex>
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
  std::vector<Item> taken(items.begin(), end);
  items.erase(items.begin(), end);
  return taken;
}

/// Passes the slots of the ring from the threads that fill them to the one that drives the device,
/// and back. After cancel(), calls that would wait throw Cancelled.
///
/// Readers also wait while the device has a tenth of a second of work before it. So a slow device
/// does not take in a whole ring, which it would have to finish before the CPU could take over.
class RingQueue {
 public:
  explicit RingQueue(std::uint32_t slots);

  // For readers and uploaders. A reader takes its slot before its batch, so the oldest batch
  // never lacks a slot.

  void add_loader();
  void remove_loader();
  std::uint32_t acquire();
  void deliver(const LoadedBatch& loaded);
  /// For a slot that got no batch.
  void release(std::uint32_t slot);

  // For the driver.

  /// As many batches as one scan takes, in any order. If `patient`, it waits for a few, since a
  /// step costs the same for one; it then gives none only if the loaders have all left.
  std::vector<LoadedBatch> take(bool patient);
  /// Frees the slots of the batches that one step has hashed in that time.
  void finish(std::span<const LoadedBatch> hashed, double seconds);

  void cancel();

 private:
  static constexpr std::size_t kLeastBacklog = 2;

  [[nodiscard]] bool has_room() const { return !free_.empty() && backlog_ < most_backlog_; }
  [[nodiscard]] bool worth_a_step() const;

  std::mutex mutex_;
  std::condition_variable slot_freed_;
  std::condition_variable step_due_;
  std::vector<std::uint32_t> free_;
  std::vector<LoadedBatch> loaded_;
  std::size_t enough_;
  /// The batches that are delivered and not yet finished.
  std::size_t backlog_ = 0;
  std::size_t most_backlog_ = kLeastBacklog;
  unsigned loaders_ = 0;
  bool cancelled_ = false;
};

}  // namespace vkmr::vulkan
