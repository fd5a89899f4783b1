#include "os/threads.hpp"

#ifndef _WIN32
#include <pthread.h>
#include <unistd.h>
#endif

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "os/process.hpp"

namespace vkmr::os {
namespace {

// No lock guards these, since a forked child could find it held.
std::atomic<int> awaited_threads = 0;
/// A forked child inherits the count, but not the threads.
std::atomic<std::uint64_t> counting_process = 0;

std::atomic<bool> exiting = false;

void wait_for_awaited_threads() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  while (awaited_threads > 0 && counting_process == process_id() &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

/// exit() runs its handlers newest first, so those of a driver that the task has loaded would run
/// before ours. But before any of them it destroys the thread_local objects of its own thread. That
/// is nearly always the main thread, which also runs this initialiser.
[[maybe_unused]] const bool main_thread_waits = [] {
  struct Waiter {
    ~Waiter() { wait_for_awaited_threads(); }
  };
  thread_local const Waiter waiter;
  return true;
}();

}  // namespace

void start_thread_that_exit_waits_for(std::function<void()> task) {
  // This handler covers an exit() that is called on another thread than the main one.
  [[maybe_unused]] static const int registered = std::atexit(wait_for_awaited_threads);

  if (const std::uint64_t earlier = counting_process.exchange(process_id());
      earlier != 0 && earlier != process_id()) {
    awaited_threads = 0;
  }
  ++awaited_threads;
  try {
    std::thread([task = std::move(task)]() mutable {
      task();
      task = nullptr;
      --awaited_threads;
    }).detach();
  } catch (...) {
    --awaited_threads;
    throw;
  }
}

void watch_for_exit() {
  std::atexit([] { exiting = true; });
}

bool is_exiting() { return exiting; }

#ifdef _WIN32
BrokenPipeGuard::BrokenPipeGuard() = default;
BrokenPipeGuard::~BrokenPipeGuard() { static_cast<void>(was_blocked_); }

CancellationDelay::CancellationDelay() = default;
CancellationDelay::~CancellationDelay() { static_cast<void>(earlier_state_); }
#else
namespace {

sigset_t only_broken_pipe() {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGPIPE);
  return set;
}

}  // namespace

BrokenPipeGuard::BrokenPipeGuard() {
  const sigset_t set = only_broken_pipe();
  sigset_t earlier;
  ::pthread_sigmask(SIG_BLOCK, &set, &earlier);
  was_blocked_ = sigismember(&earlier, SIGPIPE) == 1;
}

BrokenPipeGuard::~BrokenPipeGuard() {
  if (was_blocked_) return;
  const sigset_t set = only_broken_pipe();
  sigset_t pending;
  int taken = 0;
  if (sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1) sigwait(&set, &taken);
  ::pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
}

CancellationDelay::CancellationDelay() {
  ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &earlier_state_);
}
CancellationDelay::~CancellationDelay() {
  ::pthread_setcancelstate(earlier_state_, &earlier_state_);
}
#endif

}  // namespace vkmr::os
