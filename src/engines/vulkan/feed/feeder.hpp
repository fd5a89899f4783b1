#pragma once

#include <array>

#include "base/task_group.hpp"
#include "engines/engine.hpp"
#include "engines/vulkan/feed/ring_queue.hpp"
#include "engines/vulkan/feed/uploader.hpp"

namespace vkmr::vulkan {

/// The threads that fill the ring during one run. With unified memory they read straight into it.
struct Feeder {
  /// Makes do with fewer threads if the system refuses some. `batch_size` must fit a slot. The
  /// queue is closed when the last thread ends.
  void start(TaskGroup& tasks, unsigned readers, std::size_t batch_size);
  void read_batches(unsigned readers, std::size_t batch_size) const;

  const Ring& ring;
  /// Null if memory is unified.
  Uploader* uploader;
  /// Hashes the records that are too long for the device.
  const Hasher& hasher;
  RunBatches& batches;
  RingQueue& queue;
  /// Each uploading thread stores its times here when it ends.
  std::array<StageTimes, Uploader::kThreads> upload_times{};
};

}  // namespace vkmr::vulkan
