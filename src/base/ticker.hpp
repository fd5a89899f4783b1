#pragma once

#include <chrono>
#include <functional>
#include <utility>

#include "base/task_group.hpp"

namespace vkmr {

/// Calls `tick`, which must not throw, on another thread at intervals while this object lives.
/// It is for work that a job can do without: if no thread can be had, there are no ticks.
class Ticker {
 public:
  Ticker(std::chrono::milliseconds interval, std::function<void()> tick) {
    tasks_.try_start([this, interval, tick = std::move(tick)] {
      while (!stops_within(interval)) tick();
    });
  }

 private:
  bool stops_within(std::chrono::milliseconds interval) {
    const auto deadline = std::chrono::steady_clock::now() + interval;
    const MutexLock lock(mutex_);
    while (!stopped_ && stopping_.wait_until(lock, deadline)) {
    }
    return stopped_;
  }

  Mutex mutex_;
  Condition stopping_;
  bool stopped_ VKMR_GUARDED_BY(mutex_) = false;
  /// This member comes last, since its destructor stops the thread and waits for it.
  TaskGroup tasks_{[this] {
    const MutexLock lock(mutex_);
    stopped_ = true;
    stopping_.notify_one();
  }};
};

}  // namespace vkmr
