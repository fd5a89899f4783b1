#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

// With -Wthread-safety, clang refuses any use of a guarded member without its lock.
#ifdef __clang__
#define VKMR_LOCK_ATTRIBUTE(attribute) __attribute__((attribute))
#else
#define VKMR_LOCK_ATTRIBUTE(attribute)
#endif
#define VKMR_GUARDED_BY(mutex) VKMR_LOCK_ATTRIBUTE(guarded_by(mutex))
#define VKMR_REQUIRES(mutex) VKMR_LOCK_ATTRIBUTE(requires_capability(mutex))

namespace vkmr {

/// std::mutex, with the annotations that clang's analysis needs.
class VKMR_LOCK_ATTRIBUTE(capability("mutex")) Mutex {
 private:
  friend class MutexLock;
  std::mutex mutex_;
};

class VKMR_LOCK_ATTRIBUTE(scoped_lockable) MutexLock {
 public:
  explicit MutexLock(Mutex& mutex) VKMR_LOCK_ATTRIBUTE(acquire_capability(mutex))
      : lock_(mutex.mutex_) {}
  ~MutexLock() VKMR_LOCK_ATTRIBUTE(release_capability()) {}

  void unlock() VKMR_LOCK_ATTRIBUTE(release_capability()) { lock_.unlock(); }
  void lock() VKMR_LOCK_ATTRIBUTE(acquire_capability()) { lock_.lock(); }

 private:
  friend class Condition;
  mutable std::unique_lock<std::mutex> lock_;
};

/// Callers loop around a wait themselves: the analysis cannot see that a predicate holds the lock.
class Condition {
 public:
  void wait(const MutexLock& lock) { condition_.wait(lock.lock_); }
  /// Returns false once the deadline has passed.
  bool wait_until(const MutexLock& lock, std::chrono::steady_clock::time_point deadline) {
    return condition_.wait_until(lock.lock_, deadline) == std::cv_status::no_timeout;
  }
  void notify_one() { condition_.notify_one(); }
  void notify_all() { condition_.notify_all(); }

 private:
  std::condition_variable condition_;
};

}  // namespace vkmr
