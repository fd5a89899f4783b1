#include "input/bytes/read_ahead.hpp"

#include <algorithm>

namespace vkmr {
namespace {

constexpr std::size_t kLargestPiece = 256 * kKiB;
constexpr std::uint64_t kPiecesBeforeThread = 16;

}  // namespace

std::size_t ReadAhead::read(MutableBytes into) {
  const Bytes ahead = peek();
  const std::size_t count = std::min(into.size(), ahead.size());
  std::copy_n(ahead.begin(), count, into.begin());
  skip(count);
  return count;
}

void ReadAhead::cancel() {
  source_->cancel();
  const MutexLock lock(mutex_);
  is_cancelled_ = true;
  changed_.notify_all();
}

Bytes ReadAhead::peek() {
  if (unread_.empty() && !has_ended_) {
    if (!failure_) {
      const Piece& piece = next_piece();
      failure_ = piece.failure;
      unread_ = failure_ ? Bytes() : Bytes(piece.bytes).first(piece.size);
    }
    if (failure_) std::rethrow_exception(failure_);
    has_ended_ = unread_.empty();
  }
  return unread_;
}

ReadAhead::Piece& ReadAhead::next_piece() {
  MutexLock lock(mutex_);
  const std::uint64_t number = taken_++;
  if (number == kPiecesBeforeThread) {
    filled_ = number;
    has_thread_ = tasks_.try_start([this, number] { fill_ahead(number); });
  }
  if (!has_thread_) {
    lock.unlock();
    fill(pieces_[0]);
    return pieces_[0];
  }
  // Waking the thread for each piece would cost it more than a few at once.
  if (filled_ <= number + kPieces / 2) changed_.notify_all();
  while (!is_cancelled_ && filled_ <= number) changed_.wait(lock);
  if (is_cancelled_) throw Cancelled();
  return pieces_[number % kPieces];
}

void ReadAhead::fill_ahead(std::uint64_t next) {
  for (bool goes_on = true; goes_on;) {
    MutexLock lock(mutex_);
    while (!is_cancelled_ && next + 1 >= taken_ + kPieces) changed_.wait(lock);
    if (is_cancelled_) return;
    lock.unlock();
    Piece& piece = pieces_[next++ % kPieces];
    fill(piece);
    goes_on = piece.size > 0 && !piece.failure;
    lock.lock();
    filled_ = next;
    changed_.notify_all();
  }
}

void ReadAhead::fill(Piece& piece) noexcept {
  try {
    // The first pieces are small, since many sources are.
    piece.bytes.resize(
        std::clamp(4 * piece.size, std::max(piece.bytes.size(), 16 * kKiB), kLargestPiece));
    piece.size = source_->read(piece.bytes);
  } catch (...) {
    piece.failure = std::current_exception();
  }
}

}  // namespace vkmr
