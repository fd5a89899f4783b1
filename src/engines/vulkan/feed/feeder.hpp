#pragma once

#include <atomic>
#include <functional>

#include "base/task_group.hpp"
#include "engines/engine.hpp"
#include "engines/vulkan/feed/ring_queue.hpp"
#include "engines/vulkan/feed/uploader.hpp"

namespace vkmr::vulkan {

/// The threads that fill the ring during one run. With unified memory they read straight into it.
class Feeder {
 public:
  /// `uploader` is null with unified memory. `hasher` is for records too long for the device.
  Feeder(const Ring& ring, Uploader* uploader, const Hasher& hasher, RunBatches& batches,
         RingQueue& queue);
  Feeder(const Feeder&) = delete;
  Feeder& operator=(const Feeder&) = delete;
  ~Feeder();

  /// It makes do with fewer threads if the system refuses some. `batch_size` must fit a slot.
  void start(TaskGroup& tasks, unsigned readers, std::size_t batch_size);
  void cancel();
  /// The time spent on uploads. Call it once the threads have finished.
  [[nodiscard]] StageTimes times();

 private:
  bool start_thread(TaskGroup& tasks, bool needed, const std::function<void()>& task);
  void read_batches(unsigned readers, std::size_t batch_size);
  void reader_left();

  const Ring& ring_;
  Uploader* uploader_;
  const Hasher& hasher_;
  RunBatches& batches_;
  RingQueue& queue_;
  std::atomic<unsigned> readers_ = 0;
  Mutex mutex_;
  StageTimes times_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr::vulkan
