#include "engines/vulkan/feed/ring_queue.hpp"

#include <algorithm>
#include <chrono>
#include <numeric>
#include <utility>

#include "base/task_group.hpp"
#include "engines/vulkan/api/shader_layout.hpp"

namespace vkmr::vulkan {

RingQueue::RingQueue(std::uint32_t slots)
    : free_(slots), enough_(std::clamp(slots / 6, 1U, shader::kMaxScanBatches)) {
  std::iota(free_.rbegin(), free_.rend(), 0U);
}

bool RingQueue::worth_a_step(bool has_other_work) const {
  if (cancelled_ || closed_) return true;
  return has_room() ? loaded_.size() >= enough_ : has_other_work || !loaded_.empty();
}

std::uint32_t RingQueue::acquire() {
  const MutexLock lock(mutex_);
  while (!cancelled_ && !has_room()) slot_freed_.wait(lock);
  if (cancelled_) throw Cancelled();
  const std::uint32_t slot = free_.back();
  free_.pop_back();
  if (worth_a_step(/*has_other_work=*/true)) step_due_.notify_one();
  return slot;
}

void RingQueue::deliver(LoadedBatch loaded) {
  const MutexLock lock(mutex_);
  loaded_.push_back(std::move(loaded));
  ++backlog_;
  if (worth_a_step(/*has_other_work=*/true)) step_due_.notify_one();
}

std::vector<LoadedBatch> RingQueue::take(bool has_other_work) {
  // The wait is limited, so that an error in a loaded batch is found even if a pipe falls silent.
  constexpr std::chrono::milliseconds kLongestWaitForMore(100);
  const MutexLock lock(mutex_);
  while (!worth_a_step(has_other_work)) {
    const auto deadline = std::chrono::steady_clock::now() + kLongestWaitForMore;
    if (!step_due_.wait_until(lock, deadline) && !loaded_.empty()) break;
  }
  if (cancelled_) throw Cancelled();
  return take_first(loaded_, shader::kMaxScanBatches);
}

void RingQueue::release(std::uint32_t slot) {
  const MutexLock lock(mutex_);
  free_.push_back(slot);
  slot_freed_.notify_one();
}

void RingQueue::finish(std::span<const LoadedBatch> hashed, double seconds) {
  if (hashed.empty()) return;
  constexpr double kBacklogSeconds = 0.1;
  constexpr double kShortestStep = 1e-6;
  const double batches_per_second =
      static_cast<double>(hashed.size()) / std::max(seconds, kShortestStep);

  const MutexLock lock(mutex_);
  for (const LoadedBatch& loaded : hashed) free_.push_back(loaded.slot);
  backlog_ -= hashed.size();
  most_backlog_ =
      std::max(kLeastBacklog, static_cast<std::size_t>(kBacklogSeconds * batches_per_second));
  slot_freed_.notify_all();
}

void RingQueue::close() {
  const MutexLock lock(mutex_);
  closed_ = true;
  step_due_.notify_one();
}

void RingQueue::cancel() {
  const MutexLock lock(mutex_);
  cancelled_ = true;
  slot_freed_.notify_all();
  step_due_.notify_all();
}

}  // namespace vkmr::vulkan
