#include "engines/vulkan/feed/feeder.hpp"

#include <cstring>
#include <utility>

#include "input/batch_buffer.hpp"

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
  // The search for a batch's last line reads the buffer, which is very slow if that is not cached.
  // The batch is then put together in ordinary memory, and copied.
  std::optional<BatchBuffer> cached;
  if (!(uploader_ != nullptr ? uploader_->is_cached() : ring_.bytes.is_cached())) {
    cached.emplace(ring_.layout.size);
  }
  BatchRoom room{.hasher = &hasher_, .readers = readers};
  while (true) {
    const std::uint32_t slot = queue_.acquire();
    const std::size_t staging = uploader_ != nullptr ? uploader_->staging().acquire() : 0;
    const Buffer& mapped = uploader_ != nullptr ? uploader_->buffer(staging) : ring_.bytes;
    const std::uint64_t offset = uploader_ != nullptr ? 0 : ring_.offset_of(slot);
    std::uint8_t* const draft = cached ? cached->data() : mapped.data() + offset;

    room.buffer = {draft + ring_.layout.bytes_offset, batch_size};
    std::optional<Batch> batch = batches_.next(room);
    if (!batch) {
      if (uploader_ != nullptr) uploader_->staging().release(staging);
      return queue_.release(slot);
    }
    const std::uint32_t size = pack_slot(draft, ring_.layout, *batch, hasher_);
    batch->records = {};

    if (cached) std::memcpy(mapped.data() + offset, draft, size);
    mapped.publish(offset, size);
    if (uploader_ != nullptr) {
      uploader_->staging().send({staging, size, {slot, std::move(*batch)}});
    } else {
      queue_.deliver({slot, std::move(*batch)});
    }
  }
}

}  // namespace vkmr::vulkan
