#include "engines/vulkan/feed/staging_queue.hpp"

#include "base/task_group.hpp"

namespace vkmr::vulkan {
namespace {

/// Enough to hide the cost of a submit. More would keep readers waiting for their buffers.
constexpr std::ptrdiff_t kMaxBatchesPerUpload = 4;

}  // namespace

void StagingQueue::reset() {
  const MutexLock lock(mutex_);
  free_ = allocated_;
  waiting_.clear();
  closed_ = cancelled_ = false;
}

void StagingQueue::cancel() {
  const MutexLock lock(mutex_);
  cancelled_ = true;
  buffer_freed_.notify_all();
  upload_due_.notify_all();
}

std::size_t StagingQueue::acquire() {
  MutexLock lock(mutex_);
  if (free_.empty() && next_buffer_ < most_buffers_) {
    const std::size_t fresh = next_buffer_++;
    lock.unlock();
    const bool exists = allocate_(fresh);
    lock.lock();
    if (exists) return allocated_.emplace_back(fresh);
    most_buffers_ = 0;
  }
  while (!cancelled_ && free_.empty()) buffer_freed_.wait(lock);
  if (cancelled_) throw Cancelled();
  const std::size_t buffer = free_.back();
  free_.pop_back();
  return buffer;
}

void StagingQueue::send(StagedBatch staged) {
  const MutexLock lock(mutex_);
  waiting_.push_back(std::move(staged));
  upload_due_.notify_one();
}

void StagingQueue::close() {
  const MutexLock lock(mutex_);
  closed_ = true;
  upload_due_.notify_all();
}

std::vector<StagedBatch> StagingQueue::take() {
  const MutexLock lock(mutex_);
  while (!cancelled_ && !closed_ && waiting_.empty()) upload_due_.wait(lock);
  if (cancelled_) throw Cancelled();
  return take_first(waiting_, kMaxBatchesPerUpload);
}

void StagingQueue::release(std::size_t buffer) {
  const MutexLock lock(mutex_);
  free_.push_back(buffer);
  buffer_freed_.notify_one();
}

}  // namespace vkmr::vulkan
