#include "diff/leaf_queue.hpp"
#include <algorithm>
#include "base/task_group.hpp"

namespace vkmr {

void LeafQueue::on_level(NodeId first, std::span<const Digest> leaves) {
  if (first.index != next_leaf_) throw DeviceError("the device returned leaves out of order");
  next_leaf_ += leaves.size();
  while (!leaves.empty()) {
    const std::size_t count = std::min(leaves.size(), LeafWindow::kBlockSize - filling_.size());
    filling_.reserve(LeafWindow::kBlockSize);
    filling_.insert(filling_.end(), leaves.data(), leaves.data() + count);
    leaves = leaves.subspan(count);
    if (filling_.size() == LeafWindow::kBlockSize) pass_on_block();
  }
}

void LeafQueue::close() { pass_on_block(); }

void LeafQueue::pass_on_block() {
  constexpr std::size_t kMostBlocks = 16;
  const MutexLock lock(mutex_);
  while (!is_cancelled_ && full_.size() == kMostBlocks) changed_.wait(lock);
  if (is_cancelled_) throw Cancelled();
  full_.push_back(std::exchange(filling_, {}));
  if (!spare_.empty()) {
    filling_.swap(spare_.back());
    spare_.pop_back();
  }
  changed_.notify_all();
}

void LeafQueue::refill(std::vector<Digest>& block) {
  const MutexLock lock(mutex_);
  while (!is_cancelled_ && full_.empty()) changed_.wait(lock);
  if (is_cancelled_) throw Cancelled();
  block.clear();
  spare_.push_back(std::exchange(block, std::move(full_.front())));
  full_.pop_front();
  changed_.notify_all();
}

void LeafQueue::set_source(BatchSource* source) {
  const MutexLock lock(mutex_);
  if (is_cancelled_ && source != nullptr) throw Cancelled();
  source_ = source;
}

void LeafQueue::while_reading(BatchSource& source, const std::function<void()>& read) {
  set_source(&source);
  const auto forget = [](LeafQueue* queue) { queue->set_source(nullptr); };
  const std::unique_ptr<LeafQueue, decltype(forget)> watched(this, forget);
  read();
}

void LeafQueue::cancel() {
  const MutexLock lock(mutex_);
  is_cancelled_ = true;
  if (source_ != nullptr) source_->cancel();
  changed_.notify_all();
}

}  // namespace vkmr
