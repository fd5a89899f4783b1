#include "input/bytes/tee.hpp"

#include <algorithm>
#include <utility>

#include "base/task_group.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kMaxWaitingBytes = 4 * kMiB;

}  // namespace

class Tee::Tap : public ByteSource {
 public:
  Tap(std::shared_ptr<Tee> tee, std::unique_ptr<ByteSource> source)
      : tee_(std::move(tee)), source_(std::move(source)) {}

  std::size_t read(MutableBytes into) override {
    const std::size_t count = source_->read(into);
    if (count == 0) tee_->close();
    if (count > 0) tee_->put(into.first(count));
    return count;
  }
  void cancel() override {
    source_->cancel();
    tee_->cancel();
  }

 private:
  std::shared_ptr<Tee> tee_;
  std::unique_ptr<ByteSource> source_;
};

class Tee::Copy : public ByteSource {
 public:
  explicit Copy(std::shared_ptr<Tee> tee) : tee_(std::move(tee)) {}

  std::size_t read(MutableBytes into) override { return tee_->take(into); }
  void cancel() override { tee_->cancel(); }

 private:
  std::shared_ptr<Tee> tee_;
};

std::unique_ptr<ByteSource> Tee::tap(std::unique_ptr<ByteSource> source) {
  return std::make_unique<Tap>(shared_from_this(), std::move(source));
}

std::unique_ptr<ByteSource> Tee::copy() { return std::make_unique<Copy>(shared_from_this()); }

void Tee::close() {
  const MutexLock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

void Tee::cancel() {
  const MutexLock lock(mutex_);
  cancelled_ = true;
  changed_.notify_all();
}

void Tee::put(Bytes bytes) {
  std::vector piece(bytes.begin(), bytes.end());
  const MutexLock lock(mutex_);
  while (!cancelled_ && waiting_bytes_ >= kMaxWaitingBytes) changed_.wait(lock);
  if (cancelled_) throw Cancelled();
  waiting_bytes_ += piece.size();
  pieces_.push_back(std::move(piece));
  changed_.notify_all();
}

std::size_t Tee::take(MutableBytes into) {
  const MutexLock lock(mutex_);
  while (!cancelled_ && !closed_ && pieces_.empty()) changed_.wait(lock);
  if (cancelled_) throw Cancelled();
  if (pieces_.empty()) return 0;
  const std::size_t count = std::min(into.size(), pieces_.front().size() - taken_);
  std::copy_n(&pieces_.front()[taken_], count, into.data());
  taken_ += count;
  if (taken_ == pieces_.front().size()) {
    pieces_.pop_front();
    taken_ = 0;
  }
  waiting_bytes_ -= count;
  changed_.notify_all();
  return count;
}

}  // namespace vkmr
