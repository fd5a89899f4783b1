#pragma once

#include <array>
#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include "base/task_group.hpp"
#include "input/bytes/byte_source.hpp"

namespace vkmr {

/// Reads a slow source, such as a decompressor, on a thread of its own. The source's state then
/// stays in one core's cache, and its work goes on between reads. A short source needs no thread.
class ReadAhead final : public ByteSource {
 public:
  explicit ReadAhead(std::unique_ptr<ByteSource> source) : source_(std::move(source)) {}

  std::size_t read(MutableBytes into) override;
  void cancel() override;

  /// Some of the bytes that come next; none only at the end.
  Bytes peek();

  /// Passes over bytes that peek() has shown.
  void skip(std::size_t count) { unread_ = unread_.subspan(count); }

 private:
  static constexpr std::size_t kPieces = 8;

  struct Piece {
    std::vector<std::uint8_t> bytes;
    std::size_t size = 0;
    std::exception_ptr failure;
  };

  void fill(Piece& piece) noexcept;
  void fill_ahead(std::uint64_t next);
  Piece& next_piece();

  std::unique_ptr<ByteSource> source_;
  std::array<Piece, kPieces> pieces_;
  Bytes unread_;
  std::exception_ptr failure_;
  bool has_ended_ = false;
  bool has_thread_ = false;

  Mutex mutex_;
  Condition changed_;
  // Counts of pieces. The last that was taken is still in use.
  std::uint64_t filled_ VKMR_GUARDED_BY(mutex_) = 0;
  std::uint64_t taken_ VKMR_GUARDED_BY(mutex_) = 0;
  bool is_cancelled_ VKMR_GUARDED_BY(mutex_) = false;

  /// Last, so that the thread ends before anything that it uses.
  TaskGroup tasks_{[this] { cancel(); }};
};

}  // namespace vkmr
