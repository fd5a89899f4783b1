#include "engines/auto/gpu_opening.hpp"

#include <chrono>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

namespace vkmr {

struct GpuOpening::Shared {
  std::atomic<bool> abandoned = false;
  Mutex mutex;
  Condition finished;
  bool done VKMR_GUARDED_BY(mutex) = false;
  std::unique_ptr<Engine> engine VKMR_GUARDED_BY(mutex);
  std::exception_ptr failure VKMR_GUARDED_BY(mutex);

  /// Gives up on a driver that hangs.
  void wait() {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    const MutexLock lock(mutex);
    while (!done && finished.wait_until(lock, deadline)) {
    }
  }
};

namespace {

/// Unlike the list below, this can still be read while the thread is ending.
thread_local bool thread_is_ending = false;

/// A thread's own objects are destroyed before any handler that a driver has given to atexit().
struct AbandonedOpenings {
  ~AbandonedOpenings() {
    thread_is_ending = true;
    for (const auto& opening : openings) {
      if (const auto shared = opening.lock()) shared->wait();
    }
  }

  std::vector<std::weak_ptr<GpuOpening::Shared>> openings;
};

void wait_when_thread_ends(const std::shared_ptr<GpuOpening::Shared>& shared) {
  if (thread_is_ending) return shared->wait();
  thread_local AbandonedOpenings abandoned;
  std::erase_if(abandoned.openings, [](const auto& opening) { return opening.expired(); });
  abandoned.openings.emplace_back(shared);
}

}  // namespace

GpuOpening::GpuOpening(GpuOpener open) : shared_(std::make_shared<Shared>()) {
  std::thread([shared = shared_, open = std::move(open)] {
    std::unique_ptr<Engine> engine;
    std::exception_ptr failure;
    try {
      engine = open(shared->abandoned);
    } catch (...) {
      failure = std::current_exception();
    }
    MutexLock lock(shared->mutex);
    if (shared->abandoned) {
      lock.unlock();
      engine.reset();
      lock.lock();
    }
    shared->engine = std::move(engine);
    shared->failure = std::move(failure);
    shared->done = true;
    shared->finished.notify_all();
  }).detach();
}

GpuOpening::~GpuOpening() {
  std::unique_ptr<Engine> unused;
  {
    const MutexLock lock(shared_->mutex);
    shared_->abandoned = true;
    unused = std::move(shared_->engine);
    if (shared_->done) return;
  }
  try {
    wait_when_thread_ends(shared_);
  } catch (const std::bad_alloc&) {
    shared_->wait();
  }
}

bool GpuOpening::is_done() const {
  const MutexLock lock(shared_->mutex);
  return shared_->done;
}

std::unique_ptr<Engine> GpuOpening::take() {
  const MutexLock lock(shared_->mutex);
  if (shared_->failure) std::rethrow_exception(std::exchange(shared_->failure, nullptr));
  return std::move(shared_->engine);
}

}  // namespace vkmr
