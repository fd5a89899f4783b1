#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <vector>
#include "base/mutex.hpp"
#include "hash/digest.hpp"
#include "input/batch_source.hpp"
#include "tree/level_sink.hpp"
#include "tree/shape.hpp"

namespace vkmr {

/// Carries leaves from the threads that make them to a LeafWindow. When it is full, they wait.
class LeafQueue final : public LevelSink {
 public:
  LeafQueue() : LevelSink(kOnlyLeaves) {}

  // For the side that makes leaves. No leaf may come twice.
  void on_level(NodeId first, std::span<const Digest> leaves) override;
  void close();
  /// Runs `read`. Meanwhile, cancel() reaches the source too, which may be waiting for a pipe.
  void while_reading(BatchSource& source, const std::function<void()>& read);

  /// Waits for the next block. This is the Refill of a LeafWindow.
  void refill(std::vector<Digest>& block);

  /// Makes both ends throw Cancelled. Safe from any thread.
  void cancel();

 private:
  void pass_on_block();
  void set_source(BatchSource* source);

  std::vector<Digest> filling_;
  std::uint64_t next_leaf_ = 0;

  Mutex mutex_;
  Condition changed_;
  std::deque<std::vector<Digest>> full_ VKMR_GUARDED_BY(mutex_);
  std::vector<std::vector<Digest>> spare_ VKMR_GUARDED_BY(mutex_);
  BatchSource* source_ VKMR_GUARDED_BY(mutex_) = nullptr;
  bool is_cancelled_ VKMR_GUARDED_BY(mutex_) = false;
};

}  // namespace vkmr
