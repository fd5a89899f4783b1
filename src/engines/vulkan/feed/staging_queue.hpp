#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "engines/vulkan/feed/ring_queue.hpp"

namespace vkmr::vulkan {

/// A batch in a staging buffer.
struct StagedBatch {
  std::size_t buffer = 0;
  std::uint32_t size = 0;
  LoadedBatch destination;
};

/// Passes numbered staging buffers from the threads that fill them to those that upload them, and
/// back. After cancel(), calls that would wait throw Cancelled.
class StagingQueue {
 public:
  /// Buffer 0 exists. When another is needed, `allocate` makes it or returns false; several threads
  /// may call that at once.
  StagingQueue(std::size_t most_buffers, std::function<bool(std::size_t)> allocate)
      : allocate_(std::move(allocate)), most_buffers_(most_buffers) {}

  /// After each run, however it ended. Drops any batches that still wait.
  void reset();
  void cancel();

  // For readers:

  /// If no more can be allocated, it waits for one in flight.
  std::size_t acquire();
  void send(StagedBatch staged);
  /// When the last of them has left.
  void close();

  // For uploaders:

  /// Waits for some batches. Gives none only once the queue is closed.
  std::vector<StagedBatch> take();
  void release(std::size_t buffer);

 private:
  std::function<bool(std::size_t)> allocate_;

  Mutex mutex_;
  Condition buffer_freed_;
  Condition upload_due_;
  std::size_t most_buffers_ VKMR_GUARDED_BY(mutex_);
  std::size_t next_buffer_ VKMR_GUARDED_BY(mutex_) = 1;
  std::vector<std::size_t> allocated_ VKMR_GUARDED_BY(mutex_){0};
  std::vector<std::size_t> free_ VKMR_GUARDED_BY(mutex_){0};
  std::vector<StagedBatch> waiting_ VKMR_GUARDED_BY(mutex_);
  bool closed_ VKMR_GUARDED_BY(mutex_) = false;
  bool cancelled_ VKMR_GUARDED_BY(mutex_) = false;
};

}  // namespace vkmr::vulkan
