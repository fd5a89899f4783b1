#include "generate/random_lines.hpp"

#include <cmath>
#include <optional>
#include <utility>

#include "base/error.hpp"
#include "base/task_group.hpp"
#include "generate/line_block.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

/// Enough to outrun any pipe.
constexpr unsigned kMostThreads = 8;

LineSpacing spacing_of(const RandomLines& lines) {
  if (lines.max < RandomLines::kLeastMax) {
    throw InputError("MAX must be at least {}, not {}", RandomLines::kLeastMax, lines.max);
  }
  return LineSpacing(lines.max);
}

/// Four standard deviations and more above the expected size of the output.
double ample_size(const RandomLines& lines) {
  const auto count = static_cast<double>(lines.count);
  return spacing_of(lines).mean() * (count + 3 * std::sqrt(count));
}

/// Chooses the threads, and spares a small output the cost of many or of large blocks.
WorkDivision fitted(WorkDivision division, const RandomLines& lines) {
  if (division.threads == 0) {
    division.threads = std::clamp(os::usable_processors() / 2, 1U, kMostThreads);
  }
  const double size = ample_size(lines) + 1;
  const double blocks = std::ceil(size / static_cast<double>(division.block_bytes));
  if (blocks < division.threads) division.threads = static_cast<unsigned>(blocks);
  if (blocks <= 1) division.block_bytes = static_cast<std::size_t>(size);
  return division;
}

std::size_t size_of_first_lines(Bytes bytes, std::uint64_t count) {
  std::size_t size = 0;
  for (; count > 0; --count) size = text_of(bytes).find('\n', size) + 1;
  return size;
}

/// Threads draft blocks side by side, then take turns to settle and write them in order.
class Relay {
 public:
  Relay(const RandomLines& lines, WorkDivision division)
      : spacing_(spacing_of(lines)),
        division_(fitted(division, lines)),
        over_block_(division_.block_bytes),
        lines_left_(lines.count),
        stopped_(lines.count == 0) {
    // The first draw has no byte: it is as if an LF stood just before the output.
    const lagged_fibonacci::State first = lagged_fibonacci::seeded(lines.seed);
    next_end_ = spacing_(first.front()) - 1;
    unclaimed_.state = lagged_fibonacci::Jump(1)(first);
  }

  /// Each thread writes through a Writer(destination, block_bytes) of its own.
  template <class Writer, class Destination>
  void run(Destination& destination) {
    const auto work = [&] {
      Writer writer(destination, division_.block_bytes);
      write_blocks(writer);
    };
    TaskGroup tasks([this] { end_turn(/*last=*/true); });
    // Any number of threads gives the same bytes, so one that cannot start is not missed.
    for (unsigned thread = 1; thread < division_.threads; ++thread) tasks.try_start(work);
    tasks.finish(work);
  }

 private:
  struct Claim {
    std::uint64_t turn = 0;
    lagged_fibonacci::State state{};
  };

  template <class Writer>
  void write_blocks(Writer& writer) {
    LineBlock block(spacing_);
    while (const std::optional<Claim> claim = claim_block()) {
      const MutableBytes bytes = writer.start_block();
      block.draft(claim->state, bytes);
      if (!wait_for_turn(claim->turn)) return;

      const LineBlock::Ends ends = block.settle(next_end_);
      const bool last = ends.count >= lines_left_;
      writer.write_block(last ? size_of_first_lines(bytes, lines_left_) : bytes.size());
      lines_left_ -= std::min(ends.count, lines_left_);
      next_end_ = ends.next;
      end_turn(last);
    }
  }

  std::optional<Claim> claim_block() {
    const MutexLock lock(mutex_);
    if (stopped_) return std::nullopt;
    return std::exchange(unclaimed_, {unclaimed_.turn + 1, over_block_(unclaimed_.state)});
  }

  /// False if the turn will never come.
  bool wait_for_turn(std::uint64_t turn) {
    const MutexLock lock(mutex_);
    while (!stopped_ && turn_ != turn) changed_.wait(lock);
    return !stopped_;
  }

  void end_turn(bool last) {
    const MutexLock lock(mutex_);
    ++turn_;
    stopped_ = stopped_ || last;
    changed_.notify_all();
  }

  const LineSpacing spacing_;
  const WorkDivision division_;
  const lagged_fibonacci::Jump over_block_;

  // These belong to the thread whose turn it is.
  std::uint64_t lines_left_;
  std::uint64_t next_end_ = 0;

  Mutex mutex_;
  Condition changed_;
  Claim unclaimed_ VKMR_GUARDED_BY(mutex_);
  std::uint64_t turn_ VKMR_GUARDED_BY(mutex_) = 0;
  bool stopped_ VKMR_GUARDED_BY(mutex_);
};

/// The counterpart of os::BlockWriter for a vector.
class MemoryWriter {
 public:
  MemoryWriter(std::vector<std::uint8_t>& all, std::size_t block_bytes)
      : all_(all), block_(block_bytes) {}

  MutableBytes start_block() { return block_; }
  void write_block(std::size_t size) {
    all_.insert(all_.end(), block_.data(), block_.data() + size);
  }

 private:
  std::vector<std::uint8_t>& all_;
  std::vector<std::uint8_t> block_;
};

}  // namespace

std::vector<std::uint8_t> generate_lines(const RandomLines& lines, WorkDivision division) {
  std::vector<std::uint8_t> all;
  const double size = ample_size(lines);
  if (size >= static_cast<double>(all.max_size())) {
    throw InputError("{} lines of up to {} bytes do not fit in memory", lines.count, lines.max);
  }
  all.reserve(static_cast<std::size_t>(size));
  Relay(lines, division).run<MemoryWriter>(all);
  return all;
}

void write_lines(const RandomLines& lines, const os::File& file, WorkDivision division) {
  Relay(lines, division).run<os::BlockWriter>(file);
}

}  // namespace vkmr
