#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "engines/report.hpp"
#include "engines/vulkan/feed/ring.hpp"
#include "engines/vulkan/feed/staging_queue.hpp"

namespace vkmr::vulkan {

/// Carries batches from staging buffers on the host into a ring that lies on the device.
///
/// Readers leave this to two threads, each of which uploads all that waits in one submit. A driver
/// slows down when many threads submit and wait, and with one the bus would idle while it wakes.
class Uploader {
 public:
  static constexpr std::size_t kThreads = 2;

  /// Allocates one staging buffer. The others come when they are needed.
  Uploader(Device& device, const Ring& ring, std::size_t most_buffers);

  StagingQueue& staging() { return staging_; }
  /// One that staging() has given.
  [[nodiscard]] const Buffer& buffer(std::size_t number) const { return *buffers_[number]; }

  /// The work of one of kThreads, until staging() is closed.
  StageTimes serve(std::size_t thread, RingQueue& queue);

 private:
  void allocate(std::size_t number);
  bool try_allocate(std::size_t number);
  void upload(Commands& commands, const std::vector<StagedBatch>& all, StageTimes& times) const;

  Device& device_;
  const Ring& ring_;
  std::deque<Commands> commands_;
  std::vector<std::optional<Buffer>> buffers_;
  StagingQueue staging_;
};

}  // namespace vkmr::vulkan
