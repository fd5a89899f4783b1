#include "engines/vulkan/feed/uploader.hpp"

#include <utility>

namespace vkmr::vulkan {

Uploader::Uploader(Device& device, const Ring& ring, std::size_t most_buffers)
    : device_(device),
      ring_(ring),
      buffers_(most_buffers),
      staging_(most_buffers, [this](std::size_t number) { return try_allocate(number); }) {
  allocate(0);
  while (commands_.size() < kThreads) commands_.emplace_back(device, device.upload_queue());
}

void Uploader::allocate(std::size_t number) {
  buffers_[number].emplace(device_, ring_.layout.size, Memory::host);
}

bool Uploader::try_allocate(std::size_t number) {
  try {
    allocate(number);
    return true;
  } catch (const AllocationRefused&) {
    return false;
  }
}

StageTimes Uploader::serve(std::size_t thread, RingQueue& queue) {
  StageTimes times;
  for (std::vector<StagedBatch> all = staging_.take(); !all.empty(); all = staging_.take()) {
    upload(commands_.at(thread), all, times);
    for (StagedBatch& staged : all) {
      staging_.release(staged.buffer);
      queue.deliver(std::move(staged.destination));
    }
  }
  return times;
}

void Uploader::upload(Commands& commands, const std::vector<StagedBatch>& all,
                      StageTimes& times) const {
  const std::optional<Timestamps>& clock = ring_.upload_times;
  const std::uint32_t query = 2 * all.front().destination.slot;
  commands.begin();
  if (clock) clock->write(commands, query);
  for (const StagedBatch& staged : all) {
    ring_.upload(commands, buffer(staged.buffer), staged.destination.slot, staged.size);
  }
  if (clock) clock->write(commands, query + 1);
  commands.run();
  if (clock) times.add(Stage::upload, clock->intervals(query, 2).front());
}

}  // namespace vkmr::vulkan
