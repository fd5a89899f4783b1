#include "vulkan/loaders.hpp"

#include <cstring>

#include "input/batch_buffer.hpp"

namespace vkmr::vulkan {

Loaders::Loaders(Workshop& workshop, const InputFormat& format, BatchReader& reader,
                 RingQueue& queue)
    : workshop_(workshop),
      ring_(*workshop.ring),
      uplink_(workshop.uplink ? &*workshop.uplink : nullptr),
      format_(format),
      reader_(reader),
      queue_(queue) {
  if (uplink_ != nullptr) uplink_->staging().restart();
}

void Loaders::start(Crew& crew, unsigned readers) {
  readers_ = readers;
  const auto read = [this] {
    read_batches();
    reader_left();
  };
  for (std::size_t i = 0; uplink_ != nullptr && i < Uplink::kUploaders; ++i) {
    start_loader(crew, i == 0, [this, i] {
      const StageTimes times = uplink_->serve(i, queue_);
      const std::lock_guard lock(mutex_);
      times_.add(times);
    });
  }
  for (unsigned i = 0; i < readers; ++i) {
    if (!start_loader(crew, i == 0, read)) reader_left();
  }
}

bool Loaders::start_loader(Crew& crew, bool needed, const std::function<void()>& task) {
  const auto load = [this, task] {
    task();
    queue_.remove_loader();
  };
  queue_.add_loader();
  if (needed) crew.start(load);
  if (needed || crew.try_start(load)) return true;
  queue_.remove_loader();
  return false;
}

void Loaders::cancel() {
  if (uplink_ != nullptr) uplink_->staging().cancel();
}

void Loaders::reader_left() {
  if (--readers_ == 0 && uplink_ != nullptr) uplink_->staging().close();
}

void Loaders::read_batches() {
  // Reading uncached memory, as the search for a batch's last line does, would crawl.
  std::optional<BatchBuffer> cached;
  if (!(uplink_ != nullptr ? uplink_->is_cached() : ring_.bytes.is_cached())) {
    cached.emplace(ring_.layout.size);
  }
  std::vector<Extent> room;
  while (true) {
    const std::uint32_t slot = queue_.acquire();
    const std::size_t staging = uplink_ != nullptr ? uplink_->staging().acquire() : 0;
    const Buffer& mapped = uplink_ != nullptr ? uplink_->buffer(staging) : ring_.bytes;
    const std::uint64_t offset = uplink_ != nullptr ? 0 : ring_.offset_of(slot);
    std::uint8_t* const draft = cached ? cached->data() : mapped.data() + offset;

    std::optional<Batch> batch = reader_.next(draft + ring_.layout.bytes_offset, room);
    if (!batch) {
      if (uplink_ != nullptr) uplink_->staging().release(staging);
      return queue_.release(slot);
    }
    if (content_of(format_) != Content::lines) reader_.report(*batch);
    reader_.hash_last_record(*batch);
    const std::uint32_t size = pack_slot(draft, ring_.layout, *batch, format_, workshop_.scheme);
    batch->records = {};

    if (cached) std::memcpy(mapped.data() + offset, draft, size);
    mapped.publish(offset, size);
    if (uplink_ != nullptr) {
      uplink_->staging().send({staging, size, {slot, *batch}});
    } else {
      queue_.deliver({slot, *batch});
    }
  }
}

}  // namespace vkmr::vulkan
