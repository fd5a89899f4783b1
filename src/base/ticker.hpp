#pragma once

#include <chrono>
#include <functional>
#include <system_error>
#include <thread>
#include <utility>

#include "base/mutex.hpp"

namespace vkmr {

/// Calls `tick`, which must not throw, on another thread at intervals while this object lives.
/// It is for work that a job can do without: if no thread can be had, there are no ticks.
class Ticker {
 public:
  Ticker(std::chrono::milliseconds interval, std::function<void()> tick) {
    try {
      thread_ = std::thread([this, interval, tick = std::move(tick)] {
        while (!stops_within(interval)) tick();
      });
    } catch (const std::system_error&) {
    }
  }
  Ticker(const Ticker&) = delete;
  Ticker& operator=(const Ticker&) = delete;

  ~Ticker() {
    {
      const MutexLock lock(mutex_);
      stopped_ = true;
    }
    stopping_.notify_one();
    if (thread_.joinable()) thread_.join();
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
  std::thread thread_;
};

}  // namespace vkmr
