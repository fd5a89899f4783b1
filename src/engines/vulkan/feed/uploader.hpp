#pragma once

#include <array>
#include <deque>
#include <memory>
#include <vector>

#include "base/task_group.hpp"
#include "engines/engine.hpp"
#include "engines/report.hpp"
#include "engines/vulkan/feed/ring.hpp"
#include "engines/vulkan/feed/ring_queue.hpp"

namespace vkmr::vulkan {

/// A batch in a staging buffer.
struct StagedBatch {
  const Buffer* buffer = nullptr;
  std::uint32_t size = 0;
  LoadedBatch destination;
};

/// Carries batches from staging buffers on the host into a ring that lies on the device.
///
/// Readers leave this to two threads, each of which uploads all that waits in one submit. A driver
/// slows down when many threads submit and wait, and with only one the bus would idle while that
/// thread wakes.
class Uploader {
 public:
  static constexpr std::size_t kThreads = 2;

  /// Allocates one staging buffer. The others come when they are needed.
  Uploader(Device& device, const Ring& ring, std::size_t most_buffers);

  /// Returns a free staging buffer. If no more can be allocated, it waits until one is released.
  const Buffer* acquire();
  void release(const Buffer* buffer);
  /// Queues a batch for upload, after which its buffer is released.
  void send(StagedBatch staged);
  /// Says that no more batches will be sent.
  void close();
  /// Uploads batches until close() is called and none is left. `thread` is below kThreads.
  StageTimes serve(std::size_t thread, RingQueue& queue);

  /// Makes calls that would wait throw Cancelled.
  void cancel();
  /// Call this after each run, however it ended. It frees all buffers and drops waiting batches.
  void reset();

 private:
  std::vector<StagedBatch> take();

  Device& device_;
  const Ring& ring_;
  std::deque<Commands> commands_;

  Mutex mutex_;
  Condition buffer_freed_;
  Condition upload_due_;
  std::size_t allocations_left_ VKMR_GUARDED_BY(mutex_);
  std::vector<std::unique_ptr<Buffer>> buffers_ VKMR_GUARDED_BY(mutex_);
  std::vector<const Buffer*> free_ VKMR_GUARDED_BY(mutex_);
  std::vector<StagedBatch> waiting_ VKMR_GUARDED_BY(mutex_);
  bool closed_ VKMR_GUARDED_BY(mutex_) = false;
  bool cancelled_ VKMR_GUARDED_BY(mutex_) = false;
};

/// The threads that fill the ring during one run. With unified memory they read straight into it.
struct Feeder {
  /// Makes do with fewer threads if the system refuses some. The queue is closed when the last
  /// thread ends.
  void start(TaskGroup& tasks, Readers readers);
  void read_batches(Readers readers) const;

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
