#include "input/skip_records.hpp"

#include <algorithm>

#include "base/task_group.hpp"
#include "input/batch_buffer.hpp"
#include "input/lines.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kLargestSkippedBatch = 256 * kKiB;
constexpr std::size_t kSmallestSkippedBatch = 32 * kKiB;

/// The records that are left to skip. A batch has at most as many records as bytes, so a thread
/// takes that many in advance, and gives back what the batch did not have.
class Allowance {
 public:
  explicit Allowance(std::uint64_t records) : left_(records) {}

  /// The size of the next batch, or 0 if this thread should stop.
  std::size_t take() {
    const MutexLock lock(mutex_);
    const auto size =
        static_cast<std::size_t>(std::min<std::uint64_t>(left_ / 2, kLargestSkippedBatch));
    if (size < kSmallestSkippedBatch) return 0;
    left_ -= size;
    return size;
  }

  void give_back(std::uint64_t records) {
    const MutexLock lock(mutex_);
    left_ += records;
  }

 private:
  Mutex mutex_;
  std::uint64_t left_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace

void skip_most_records(BatchSource& source, std::uint64_t count, unsigned threads) {
  Allowance allowance(count);
  const auto work = [&] {
    const BatchBuffer buffer(kLargestSkippedBatch);
    BatchRoom room;
    while (const std::size_t size = allowance.take()) {
      room.buffer = {buffer.data(), size};
      std::optional<Batch> batch = source.next(room);
      if (!batch) return;
      if (batch->content == Content::lines) {
        Tally found;
        split_lines(buffer.data(), batch->bytes, batch->framing, room.extents, found);
        batch->count_lines(found);
      }
      // The line that runs past the batch may hold a NUL, or a CR to count.
      if (batch->last_leaf) batch->last_leaf();
      allowance.give_back(size - batch->tally.records);
    }
  };
  TaskGroup tasks([&] { source.cancel(); });
  for (unsigned i = 1; i < std::min<std::uint64_t>(threads, count / kLargestSkippedBatch); ++i)
    tasks.try_start(work);
  tasks.finish(work);
  source.throw_failure();
}

}  // namespace vkmr
