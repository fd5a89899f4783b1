#pragma once

#include <functional>

namespace vkmr::os {

/// Runs `task`, which must not throw, on a thread that nobody joins. A process that exits first
/// waits for it, for up to 20 s. Throws std::system_error if no thread can be had.
void start_thread_that_exit_waits_for(std::function<void()> task);

/// Makes is_exiting() true once exit() reaches the handlers that exist now, such as a driver's.
void watch_for_exit();
bool is_exiting();

/// While it lives, a write by this thread to a closed socket fails, and does not end the process.
class BrokenPipeGuard {
 public:
  BrokenPipeGuard();
  BrokenPipeGuard(const BrokenPipeGuard&) = delete;
  BrokenPipeGuard& operator=(const BrokenPipeGuard&) = delete;
  ~BrokenPipeGuard();

 private:
  bool was_blocked_ = false;
};

/// While it lives, pthread_cancel() does not act on this thread. It would unwind through code that
/// must not throw.
class CancellationDelay {
 public:
  CancellationDelay();
  CancellationDelay(const CancellationDelay&) = delete;
  CancellationDelay& operator=(const CancellationDelay&) = delete;
  ~CancellationDelay();

 private:
  int earlier_state_ = 0;
};

}  // namespace vkmr::os
