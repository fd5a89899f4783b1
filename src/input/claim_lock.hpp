#pragma once

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>

#include "base/mutex.hpp"
#include "base/stopwatch.hpp"

namespace vkmr {

/// Lets one thread at a time claim a batch.
///
/// Waking a thread takes longer than reading a batch from a full pipe, which would stand idle
/// meanwhile. So while claims are quick, the next few threads in line stay awake. They yield their
/// processors, since the pipe's writer may need one. Behind a slow writer, all threads sleep.
class ClaimLock {
 public:
  /// Holds the lock until it is released or destroyed.
  class Hold {
   public:
    explicit Hold(ClaimLock& lock) : lock_(&lock) { lock.lock(); }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold() { release(); }

    void release() {
      if (lock_ != nullptr) std::exchange(lock_, nullptr)->unlock();
    }

   private:
    ClaimLock* lock_;
  };

  /// The holder says whether its claim found all its input ready.
  void note_claim(bool was_quick) {
    // Even a fast writer is late now and then.
    constexpr int kClaimsRemembered = 8;
    credit_ = was_quick ? kClaimsRemembered : std::max(credit_ - 1, 0);
  }

 private:
  void lock() {
    while (is_held_.exchange(true) && !take_while_awake()) {
      const MutexLock lock(mutex_);
      ++sleeping_;
      if (is_held_) released_.wait(lock);
      --sleeping_;
    }
  }

  void unlock() {
    is_held_ = false;
    if (sleeping_ == 0) return;
    const MutexLock lock(mutex_);
    released_.notify_one();
  }

  bool take_while_awake() {
    constexpr int kMostAwake = 2;
    constexpr double kLongestWait = 0.0005;
    bool is_taken = false;
    if (awake_++ < kMostAwake) {
      for (const Stopwatch clock; !is_taken && credit_ > 0 && clock.seconds() < kLongestWait;) {
        std::this_thread::yield();
        is_taken = !is_held_ && !is_held_.exchange(true);
      }
    }
    --awake_;
    return is_taken;
  }

  std::atomic<bool> is_held_ = false;
  std::atomic<int> credit_ = 0;
  std::atomic<int> awake_ = 0;
  std::atomic<int> sleeping_ = 0;
  Mutex mutex_;
  Condition released_;
};

}  // namespace vkmr
