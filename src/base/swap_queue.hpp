#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "base/task_group.hpp"

namespace vkmr {

/// A bounded queue from one thread to another. Each side swaps its item with one in the queue, so
/// the memory that items hold is used again.
template <class Item>
class SwapQueue {
 public:
  explicit SwapQueue(std::size_t capacity) : items_(capacity) {}

  /// Waits for room. Afterwards `item` is a new item, or one that the reader has finished with.
  void put(Item& item) {
    const MutexLock lock(mutex_);
    while (!is_cancelled_ && size_ == items_.size()) changed_.wait(lock);
    if (is_cancelled_) throw Cancelled();
    std::swap(item, items_[(first_ + size_++) % items_.size()]);
    changed_.notify_all();
  }

  /// Waits for an item, and swaps it into `item`.
  void take(Item& item) {
    const MutexLock lock(mutex_);
    while (!is_cancelled_ && size_ == 0) changed_.wait(lock);
    if (is_cancelled_) throw Cancelled();
    std::swap(item, items_[first_]);
    first_ = (first_ + 1) % items_.size();
    // Waking the writer for every item would cost more than waking it for several.
    if (--size_ <= items_.size() / 2) changed_.notify_all();
  }

  /// Makes put() and take() throw Cancelled, now and later. Any thread may call it.
  void cancel() {
    const MutexLock lock(mutex_);
    is_cancelled_ = true;
    changed_.notify_all();
  }

 private:
  Mutex mutex_;
  Condition changed_;
  std::vector<Item> items_ VKMR_GUARDED_BY(mutex_);
  std::size_t first_ VKMR_GUARDED_BY(mutex_) = 0;
  std::size_t size_ VKMR_GUARDED_BY(mutex_) = 0;
  bool is_cancelled_ VKMR_GUARDED_BY(mutex_) = false;
};

}  // namespace vkmr
