#include "base/task_group.hpp"

#include <system_error>

#include "base/error.hpp"

namespace vkmr {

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

}  // namespace vkmr
