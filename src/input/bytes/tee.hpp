#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "base/mutex.hpp"
#include "input/bytes/byte_source.hpp"

namespace vkmr {

/// Lets a second thread read what a first one reads, a bounded way behind it.
class Tee : public std::enable_shared_from_this<Tee> {
 public:
  /// `source`, with all that is read from it passed on to copy(). Cancelling either cancels both.
  std::unique_ptr<ByteSource> tap(std::unique_ptr<ByteSource> source);
  std::unique_ptr<ByteSource> copy();

 private:
  class Tap;
  class Copy;

  /// Ends the copy after the bytes passed on so far.
  void close();
  /// Makes both sides throw Cancelled.
  void cancel();
  void put(Bytes bytes);
  std::size_t take(MutableBytes into);

  Mutex mutex_;
  Condition changed_;
  std::deque<std::vector<std::uint8_t>> pieces_ VKMR_GUARDED_BY(mutex_);
  /// Of the first piece.
  std::size_t taken_ VKMR_GUARDED_BY(mutex_) = 0;
  std::size_t waiting_bytes_ VKMR_GUARDED_BY(mutex_) = 0;
  bool closed_ VKMR_GUARDED_BY(mutex_) = false;
  bool cancelled_ VKMR_GUARDED_BY(mutex_) = false;
};

}  // namespace vkmr
