#pragma once

#include <exception>
#include <functional>
#include <thread>
#include <utility>
#include <vector>

#include "base/mutex.hpp"

namespace vkmr {

/// Ends a thread's work because another's has failed. The other failure is the one reported.
class Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

/// Threads that work on one job and fail together.
class TaskGroup {
 public:
  /// `cancel` must make every task end soon. It may be called from any thread, more than once.
  explicit TaskGroup(std::function<void()> cancel) : cancel_(std::move(cancel)) {}
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;
  ~TaskGroup();

  /// Runs the task on a new thread. Throws InputError if the system has none to give.
  void start(std::function<void()> task);
  /// For a task that the job can do without. Returns whether it started.
  bool try_start(std::function<void()> task);
  /// Runs the task on this thread, waits for the others, and throws the first failure.
  void finish(const std::function<void()>& task);

 private:
  void attempt(const std::function<void()>& task) noexcept;
  void join();

  std::function<void()> cancel_;
  std::vector<std::thread> threads_;
  Mutex mutex_;
  std::exception_ptr failure_ VKMR_GUARDED_BY(mutex_);
  bool cancelled_ VKMR_GUARDED_BY(mutex_) = false;
};

}  // namespace vkmr
