#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <thread>
#include <utility>
#include <vector>

#include "base/mutex.hpp"

namespace vkmr {

/// Calls `action`, which must not throw, when this object is destroyed.
class ScopeExit {
 public:
  explicit ScopeExit(std::function<void()> action) : action_(std::move(action)) {}
  ScopeExit(const ScopeExit&) = delete;
  ScopeExit& operator=(const ScopeExit&) = delete;
  ~ScopeExit() { action_(); }

 private:
  std::function<void()> action_;
};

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

/// Hands over what a task has made.
using Handover = std::function<void()>;
using OrderedTask = std::function<Handover()>;

/// Runs tasks side by side, and their handovers one at a time in the order of the tasks.
///
/// `next_task` is called by one thread at a time, until it returns none. At most `slots` tasks are
/// between that call and the end of their handover, and no two of them have the same `slot`.
/// If `next_task`, a task or a handover throws, the earlier handovers still run and the later ones
/// do not. The exception is then thrown here.
void run_in_order(unsigned threads, std::size_t slots,
                  const std::function<OrderedTask(std::size_t slot)>& next_task);

}  // namespace vkmr
