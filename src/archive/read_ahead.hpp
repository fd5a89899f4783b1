#pragma once

#include <algorithm>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include "base/swap_queue.hpp"
#include "input/bytes/byte_source.hpp"

namespace vkmr {

/// Bytes that one thread has made for another, or else why it could not.
struct MadePiece {
  std::vector<std::uint8_t> bytes;
  std::size_t size = 0;
  std::exception_ptr failure;

  [[nodiscard]] Bytes get() const {
    if (failure) std::rethrow_exception(failure);
    return Bytes(bytes).first(size);
  }
};

/// Reads a slow source, such as a decompressor, on a thread of its own. The source's state then
/// stays in one core's cache, and its work goes on between reads. A short source needs no thread.
class ReadAhead final : public PieceSource {
 public:
  ReadAhead(std::unique_ptr<ByteSource> source, bool may_start_thread)
      : source_(std::move(source)), may_start_thread_(may_start_thread) {}

  void cancel() override {
    source_->cancel();
    queue_.cancel();
  }

 private:
  Bytes next_piece() override {
    constexpr std::uint64_t kPiecesBeforeThread = 16;
    if (!current_.failure) {
      if (taken_++ == kPiecesBeforeThread && may_start_thread_)
        has_thread_ = tasks_.try_start([this] { fill_ahead(); });
      has_thread_ ? queue_.take(current_) : fill(current_);
    }
    return current_.get();
  }

  void fill_ahead() {
    MadePiece piece;
    for (bool goes_on = true; goes_on; queue_.put(piece)) {
      fill(piece);
      goes_on = piece.size > 0 && !piece.failure;
    }
  }

  void fill(MadePiece& piece) noexcept {
    try {
      // The first pieces are small, since many sources are.
      piece.bytes.resize(
          std::clamp(4 * piece.size, std::max(piece.bytes.size(), 16 * kKiB), 256 * kKiB));
      piece.size = source_->read(piece.bytes);
    } catch (...) {
      piece.failure = std::current_exception();
    }
  }

  std::unique_ptr<ByteSource> source_;
  bool may_start_thread_;
  SwapQueue<MadePiece> queue_{6};
  MadePiece current_;
  std::uint64_t taken_ = 0;
  bool has_thread_ = false;
  /// This member comes last, so that the thread ends before anything that it uses is destroyed.
  TaskGroup tasks_{[this] { cancel(); }};
};

}  // namespace vkmr
