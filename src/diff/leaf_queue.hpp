#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <utility>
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

/// The leaves of one side of a comparison, from its current place to as far ahead as it has looked.
class LeafWindow {
 public:
  static constexpr std::size_t kBlockSize = 8192;
  /// Fills the block with the next kBlockSize leaves, or with fewer at the end. It may swap it for
  /// another.
  using Refill = std::function<void(std::vector<Digest>& block)>;

  explicit LeafWindow(Refill refill) : refill_(std::move(refill)) {}

  /// Whether the side has that leaf. If so, operator[] can give it.
  bool has(std::uint64_t index) {
    while (index >= end_ && !has_ended_) {
      refill_(spare_);
      end_ += spare_.size();
      has_ended_ = spare_.size() < kBlockSize;
      blocks_.push_back(std::exchange(spare_, {}));
    }
    return index < end_;
  }

  /// The side's size, or `limit` if that is less.
  std::uint64_t size_up_to(std::uint64_t limit) {
    return limit == 0 || has(limit - 1) ? limit : end_;
  }

  [[nodiscard]] const Digest& operator[](std::uint64_t index) const {
    return block_of(index)[index % kBlockSize];
  }

  /// Some of the leaves from `index` up to `limit`. It is empty only at the limit or the end.
  std::span<const Digest> from(std::uint64_t index, std::uint64_t limit) {
    if (index >= limit || !has(index)) return {};
    const auto rest = std::span(block_of(index)).subspan(index % kBlockSize);
    return rest.first(
        static_cast<std::size_t>(std::min<std::uint64_t>(rest.size(), limit - index)));
  }

  void release_before(std::uint64_t index) {
    for (; first_block_ < index / kBlockSize; ++first_block_) {
      spare_ = std::move(blocks_.front());
      blocks_.erase(blocks_.begin());
    }
  }

 private:
  [[nodiscard]] const std::vector<Digest>& block_of(std::uint64_t index) const {
    return blocks_[static_cast<std::size_t>(index / kBlockSize - first_block_)];
  }

  Refill refill_;
  std::vector<std::vector<Digest>> blocks_;
  std::vector<Digest> spare_;
  std::uint64_t first_block_ = 0;
  std::uint64_t end_ = 0;
  bool has_ended_ = false;
};

}  // namespace vkmr
