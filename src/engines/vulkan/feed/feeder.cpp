#include "engines/vulkan/feed/feeder.hpp"

#include <utility>

namespace vkmr::vulkan {

Feeder::Feeder(const Ring& ring, Uploader* uploader, const Hasher& hasher, RunBatches& batches,
               RingQueue& queue)
    : ring_(ring), uploader_(uploader), hasher_(hasher), batches_(batches), queue_(queue) {}

Feeder::~Feeder() {
  if (uploader_ != nullptr) uploader_->staging().reset();
}

StageTimes Feeder::times() {
  const MutexLock lock(mutex_);
  return times_;
}

void Feeder::start(TaskGroup& tasks, unsigned readers, std::size_t batch_size) {
  readers_ = readers;
  const auto read = [this, readers, batch_size] {
    read_batches(readers, batch_size);
    reader_left();
  };
  for (std::size_t i = 0; uploader_ != nullptr && i < Uploader::kThreads; ++i) {
    start_thread(tasks, i == 0, [this, i] {
      const StageTimes times = uploader_->serve(i, queue_);
      const MutexLock lock(mutex_);
      times_.add(times);
    });
  }
  for (unsigned i = 0; i < readers; ++i) {
    if (!start_thread(tasks, i == 0, read)) reader_left();
  }
}

bool Feeder::start_thread(TaskGroup& tasks, bool needed, const std::function<void()>& task) {
  const auto load = [this, task] {
    task();
    queue_.remove_feeder();
  };
  queue_.add_feeder();
  if (needed) tasks.start(load);
  if (needed || tasks.try_start(load)) return true;
  queue_.remove_feeder();
  return false;
}

void Feeder::cancel() {
  if (uploader_ != nullptr) uploader_->staging().cancel();
}

void Feeder::reader_left() {
  if (--readers_ == 0 && uploader_ != nullptr) uploader_->staging().close();
}

void Feeder::read_batches(unsigned readers, std::size_t batch_size) {
  SlotFiller filler(ring_, hasher_, readers, batch_size);
  while (true) {
    const std::uint32_t slot = queue_.acquire();
    const std::size_t staging = uploader_ != nullptr ? uploader_->staging().acquire() : 0;
    std::optional<Batch> batch = batches_.next(
        filler.room_for(slot, uploader_ != nullptr ? &uploader_->buffer(staging) : nullptr));
    if (!batch) {
      if (uploader_ != nullptr) uploader_->staging().release(staging);
      return queue_.release(slot);
    }
    const std::uint32_t size = filler.publish(*batch);
    batch->records = {};
    if (uploader_ != nullptr) {
      uploader_->staging().send({staging, size, {slot, std::move(*batch)}});
    } else {
      queue_.deliver({slot, std::move(*batch)});
    }
  }
}

}  // namespace vkmr::vulkan
