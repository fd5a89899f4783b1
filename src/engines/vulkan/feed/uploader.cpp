#include "engines/vulkan/feed/uploader.hpp"

#include <functional>
#include <memory>
#include <utility>

#include "base/task_group.hpp"

namespace vkmr::vulkan {

Uploader::Uploader(Device& device, const Ring& ring, std::size_t most_buffers)
    : device_(device), ring_(ring), allocations_left_(most_buffers - 1) {
  buffers_.push_back(std::make_unique<Buffer>(device, ring.layout.size, Memory::host));
  free_.push_back(buffers_.back().get());
  while (commands_.size() < kThreads) commands_.emplace_back(device, device.upload_queue());
}

const Buffer* Uploader::acquire() {
  MutexLock lock(mutex_);
  if (free_.empty() && allocations_left_ > 0) {
    --allocations_left_;
    lock.unlock();
    std::unique_ptr<Buffer> fresh;
    try {
      fresh = std::make_unique<Buffer>(device_, ring_.layout.size, Memory::host);
    } catch (const AllocationRefused&) {
    }
    lock.lock();
    if (fresh) return buffers_.emplace_back(std::move(fresh)).get();
    allocations_left_ = 0;
  }
  while (!cancelled_ && free_.empty()) buffer_freed_.wait(lock);
  if (cancelled_) throw Cancelled();
  const Buffer* const buffer = free_.back();
  free_.pop_back();
  return buffer;
}

void Uploader::release(const Buffer* buffer) {
  const MutexLock lock(mutex_);
  free_.push_back(buffer);
  buffer_freed_.notify_one();
}

void Uploader::send(StagedBatch staged) {
  const MutexLock lock(mutex_);
  waiting_.push_back(std::move(staged));
  upload_due_.notify_one();
}

void Uploader::close() {
  const MutexLock lock(mutex_);
  closed_ = true;
  upload_due_.notify_all();
}

void Uploader::cancel() {
  const MutexLock lock(mutex_);
  cancelled_ = true;
  buffer_freed_.notify_all();
  upload_due_.notify_all();
}

void Uploader::reset() {
  const MutexLock lock(mutex_);
  free_.clear();
  for (const auto& buffer : buffers_) free_.push_back(buffer.get());
  waiting_.clear();
  closed_ = cancelled_ = false;
}

std::vector<StagedBatch> Uploader::take() {
  // This many hide the cost of a submit. More would keep readers waiting for their buffers.
  constexpr std::ptrdiff_t kMaxBatchesPerUpload = 4;
  const MutexLock lock(mutex_);
  while (!cancelled_ && !closed_ && waiting_.empty()) upload_due_.wait(lock);
  if (cancelled_) throw Cancelled();
  return take_first(waiting_, kMaxBatchesPerUpload);
}

StageTimes Uploader::serve(std::size_t thread, RingQueue& queue) {
  Commands& commands = commands_.at(thread);
  const std::optional<Timestamps>& clock = ring_.upload_times;
  StageTimes times;
  for (std::vector<StagedBatch> all = take(); !all.empty(); all = take()) {
    const std::uint32_t query = 2 * all.front().destination.slot;
    commands.begin();
    if (clock) clock->write(commands, query);
    for (const StagedBatch& staged : all) {
      ring_.upload(commands, *staged.buffer, staged.destination.slot, staged.size);
    }
    if (clock) clock->write(commands, query + 1);
    commands.run();
    if (clock) times.add(Stage::upload, clock->intervals(query, 2).front());

    for (StagedBatch& staged : all) {
      release(staged.buffer);
      queue.deliver(std::move(staged.destination));
    }
  }
  return times;
}

void Feeder::start(TaskGroup& tasks, Readers readers) {
  const auto start_thread = [&](bool is_needed, const std::function<void()>& task) {
    if (is_needed) return tasks.start(task);
    tasks.try_start(task);
  };
  // The threads that write to a queue share its closer, so the last one to end closes the queue.
  auto closer = std::make_shared<ScopeExit>([this] { queue.close(); });
  if (uploader != nullptr) {
    for (std::size_t i = 0; i < Uploader::kThreads; ++i) {
      start_thread(i == 0, [this, i, closer] { upload_times[i] = uploader->serve(i, queue); });
    }
    closer = std::make_shared<ScopeExit>([this] { uploader->close(); });
  }
  for (unsigned i = 0; i < readers.count; ++i)
    start_thread(i == 0, [this, readers, closer] { read_batches(readers); });
}

void Feeder::read_batches(Readers readers) const {
  SlotFiller filler(ring, hasher, readers);
  while (true) {
    const std::uint32_t slot = queue.acquire();
    const Buffer* const staging = uploader != nullptr ? uploader->acquire() : nullptr;
    std::optional<Batch> batch = batches.next(filler.room_for(slot, staging));
    if (!batch) {
      if (uploader != nullptr) uploader->release(staging);
      return queue.release(slot);
    }
    const std::uint32_t size = filler.publish(*batch);
    batch->records = {};
    if (uploader != nullptr) {
      uploader->send({staging, size, {slot, std::move(*batch)}});
    } else {
      queue.deliver({slot, std::move(*batch)});
    }
  }
}

}  // namespace vkmr::vulkan
