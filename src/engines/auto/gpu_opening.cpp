#include "engines/auto/gpu_opening.hpp"

#include <exception>
#include <utility>

#include "os/threads.hpp"

namespace vkmr {

struct GpuOpening::Shared {
  std::atomic<bool> abandoned = false;
  Mutex mutex;
  bool done VKMR_GUARDED_BY(mutex) = false;
  std::unique_ptr<Engine> engine VKMR_GUARDED_BY(mutex);
  std::exception_ptr failure VKMR_GUARDED_BY(mutex);
};

GpuOpening::GpuOpening(GpuOpener open) : shared_(std::make_shared<Shared>()) {
  auto work = [shared = shared_, open = std::move(open)] {
    try {
      std::unique_ptr<Engine> engine = open(shared->abandoned);
      const MutexLock lock(shared->mutex);
      if (!shared->abandoned) shared->engine = std::move(engine);
      shared->done = true;
    } catch (...) {
      const MutexLock lock(shared->mutex);
      shared->failure = std::current_exception();
      shared->done = true;
    }
  };
  os::start_thread_that_exit_waits_for(std::move(work));
}

GpuOpening::~GpuOpening() {
  const MutexLock lock(shared_->mutex);
  shared_->abandoned = true;
  shared_->engine.reset();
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
