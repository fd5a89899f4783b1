#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/swap_queue.hpp"
#include "input/bytes/byte_source.hpp"

namespace vkmr {

/// Passes a source's bytes through, and lets a second thread read them too, up to 4 MiB behind.
class Tee final : public ByteSource {
 public:
  /// The second reader. Cancelling it or its Tee cancels both. The Tee must outlive it.
  class Copy final : public PieceSource {
   public:
    explicit Copy(Tee& tee) : tee_(tee) {}
    void cancel() override { tee_.queue_.cancel(); }

   private:
    Bytes next_piece() override {
      tee_.queue_.take(piece_);
      return piece_;
    }

    Tee& tee_;
    std::vector<std::uint8_t> piece_;
  };

  explicit Tee(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {}

  std::size_t read(MutableBytes into) override {
    const std::size_t count = source_->read(into.first(std::min(into.size(), kLargestPiece)));
    piece_.assign(into.data(), into.data() + count);
    queue_.put(piece_);
    return count;
  }

  void cancel() override {
    source_->cancel();
    queue_.cancel();
  }

 private:
  static constexpr std::size_t kLargestPiece = 256 * kKiB;

  std::unique_ptr<ByteSource> source_;
  std::vector<std::uint8_t> piece_;
  SwapQueue<std::vector<std::uint8_t>> queue_{4 * kMiB / kLargestPiece};
};

}  // namespace vkmr
