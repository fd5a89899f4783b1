#include "engines/vulkan/feed/feeder.hpp"

#include <functional>
#include <memory>
#include <utility>

#include "base/scope_exit.hpp"

namespace vkmr::vulkan {

void Feeder::start(TaskGroup& tasks, unsigned readers, std::size_t batch_size) {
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
  for (unsigned i = 0; i < readers; ++i) {
    start_thread(i == 0,
                 [this, readers, batch_size, closer] { read_batches(readers, batch_size); });
  }
}

void Feeder::read_batches(unsigned readers, std::size_t batch_size) const {
  SlotFiller filler(ring, hasher, readers, batch_size);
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
