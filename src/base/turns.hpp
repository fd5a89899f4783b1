#pragma once

#include <cstdint>

#include "base/task_group.hpp"

namespace vkmr {

/// Lets threads do one step in the order of their numbers, which count from 0.
class Turns {
 public:
  /// Returns once all earlier turns have ended. Throws Cancelled.
  void wait_for(std::uint64_t turn) {
    const MutexLock lock(mutex_);
    while (!is_cancelled_ && next_ != turn) advanced_.wait(lock);
    if (is_cancelled_) throw Cancelled();
  }

  void end_turn() {
    const MutexLock lock(mutex_);
    ++next_;
    advanced_.notify_all();
  }

  void cancel() {
    const MutexLock lock(mutex_);
    is_cancelled_ = true;
    advanced_.notify_all();
  }

  void throw_if_cancelled() {
    const MutexLock lock(mutex_);
    if (is_cancelled_) throw Cancelled();
  }

 private:
  Mutex mutex_;
  Condition advanced_;
  std::uint64_t next_ VKMR_GUARDED_BY(mutex_) = 0;
  bool is_cancelled_ VKMR_GUARDED_BY(mutex_) = false;
};

}  // namespace vkmr
