#include "base/task_group.hpp"

#include <exception>
#include <system_error>
#include <utility>
#include <vector>

#include "base/error.hpp"

namespace vkmr {
namespace {

class OrderedRun {
 public:
  OrderedRun(std::size_t slots, const std::function<OrderedTask(std::size_t)>& next_task)
      : next_task_(next_task), slots_(slots), ready_(slots) {}

  void work() {
    while (true) {
      MutexLock lock(claiming_);
      if (ended_ || !wait_for_slot(claimed_)) return;
      const auto slot = static_cast<std::size_t>(claimed_++ % slots_);
      Handover handover;
      try {
        ended_ = true;  // It stays so if next_task_ throws or has no more tasks.
        const OrderedTask task = next_task_(slot);
        if (!task) return;
        ended_ = false;
        lock.unlock();
        handover = task();
      } catch (...) {
        handover = [failure = std::current_exception()] { std::rethrow_exception(failure); };
      }
      finish(slot, std::move(handover));
    }
  }

  void stop() {
    const MutexLock lock(mutex_);
    stopped_ = true;
    slot_freed_.notify_all();
  }

 private:
  bool wait_for_slot(std::uint64_t task) {
    const MutexLock lock(mutex_);
    while (!stopped_ && task - handed_over_ >= slots_) slot_freed_.wait(lock);
    return !stopped_;
  }

  /// The thread that finishes the oldest task also hands over those that wait behind it. So no
  /// thread waits for a slower one while there is a free slot.
  void finish(std::size_t slot, Handover handover) {
    MutexLock lock(mutex_);
    ready_[slot] = std::move(handover);
    while (const Handover next = std::exchange(oldest(), nullptr)) {
      lock.unlock();
      next();
      lock.lock();
      ++handed_over_;
      slot_freed_.notify_one();
    }
  }

  Handover& oldest() VKMR_REQUIRES(mutex_) {
    return ready_[static_cast<std::size_t>(handed_over_ % slots_)];
  }

  const std::function<OrderedTask(std::size_t)>& next_task_;
  const std::size_t slots_;

  Mutex claiming_;
  std::uint64_t claimed_ VKMR_GUARDED_BY(claiming_) = 0;
  bool ended_ VKMR_GUARDED_BY(claiming_) = false;

  Mutex mutex_;
  Condition slot_freed_;
  std::vector<Handover> ready_ VKMR_GUARDED_BY(mutex_);
  std::uint64_t handed_over_ VKMR_GUARDED_BY(mutex_) = 0;
  bool stopped_ VKMR_GUARDED_BY(mutex_) = false;
};

}  // namespace

TaskGroup::~TaskGroup() {
  if (!threads_.empty()) cancel_();
  join();
}

void TaskGroup::start(std::function<void()> task) {
  if (!try_start(std::move(task))) throw InputError("cannot start a thread");
}

bool TaskGroup::try_start(std::function<void()> task) {
  try {
    threads_.emplace_back([this, task = std::move(task)] { attempt(task); });
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

void TaskGroup::finish(const std::function<void()>& task) {
  attempt(task);
  join();
  const MutexLock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  if (cancelled_) throw Cancelled();
}

void TaskGroup::attempt(const std::function<void()>& task) noexcept {
  try {
    return task();
  } catch (const Cancelled&) {
    const MutexLock lock(mutex_);
    cancelled_ = true;
  } catch (...) {
    const MutexLock lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
  }
  cancel_();
}

void TaskGroup::join() {
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

void run_in_order(unsigned threads, std::size_t slots,
                  const std::function<OrderedTask(std::size_t slot)>& next_task) {
  OrderedRun run(slots, next_task);
  TaskGroup tasks([&] { run.stop(); });
  for (unsigned i = 1; i < threads; ++i) tasks.try_start([&] { run.work(); });
  tasks.finish([&] { run.work(); });
}

}  // namespace vkmr
