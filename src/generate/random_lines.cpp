#include "generate/random_lines.hpp"

#include <atomic>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/task_group.hpp"
#include "generate/line_block.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

/// Enough to outrun a pipe. More would only slow its reader down.
constexpr unsigned kMostPipeThreads = 6;
constexpr unsigned kMostThreads = 16;

LineSpacing spacing_of(const RandomLines& lines) {
  if (lines.max < RandomLines::kLeastMax) {
    throw InputError("MAX must be at least {}, not {}", RandomLines::kLeastMax, lines.max);
  }
  return LineSpacing(lines.max);
}

/// Returns a size that is at least four standard deviations above the expected size of the output.
double ample_size(const RandomLines& lines) {
  const auto count = static_cast<double>(lines.count);
  return spacing_of(lines).mean() * (count + 3 * std::sqrt(count));
}

/// Chooses the threads, and spares a small output the cost of many or of large blocks.
WorkDivision fitted(WorkDivision division, const RandomLines& lines) {
  if (division.threads == 0) division.threads = std::min(os::usable_processors(), kMostThreads);
  division.threads = os::affordable_threads(division.threads);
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

/// Threads draft blocks side by side, which are then settled and written in order. Each block goes
/// through a Writer(destination, block_bytes).
template <class Writer, class Destination>
void write_blocks(const RandomLines& lines, WorkDivision wanted, Destination& destination) {
  const LineSpacing spacing = spacing_of(lines);
  const WorkDivision division = fitted(wanted, lines);
  const lagged_fibonacci::Jump over_block(division.block_bytes);
  // The first draw has no byte: it is as if an LF stood just before the output.
  const lagged_fibonacci::State first = lagged_fibonacci::seeded(lines.seed);
  std::uint64_t next_end = spacing(first.front()) - 1;
  lagged_fibonacci::State next_state = lagged_fibonacci::Jump(1)(first);
  std::atomic<std::uint64_t> lines_left = lines.count;

  struct Slot {
    Writer writer;
    LineBlock block;
  };
  std::vector<Slot> slots;
  while (slots.size() < division.threads + division.threads / 2) {
    slots.push_back({Writer(destination, division.block_bytes), LineBlock(spacing)});
  }

  const auto write = [&](Slot& slot, Bytes bytes) {
    if (lines_left == 0) return;
    const LineBlock::Ends ends = slot.block.settle(next_end);
    slot.writer.write_block(ends.count >= lines_left ? size_of_first_lines(bytes, lines_left)
                                                     : bytes.size());
    lines_left -= std::min(ends.count, lines_left.load());
    next_end = ends.next;
  };
  run_in_order(division.threads, slots.size(), [&](std::size_t number) -> OrderedTask {
    if (lines_left == 0) return nullptr;
    return [&, &slot = slots[number], state = std::exchange(next_state, over_block(next_state))] {
      const MutableBytes bytes = slot.writer.start_block();
      slot.block.draft(state, bytes);
      return [&write, &slot, bytes] { write(slot, bytes); };
    };
  });
}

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
  write_blocks<MemoryWriter>(lines, division, all);
  return all;
}

void write_lines(const RandomLines& lines, const os::File& file, WorkDivision division) {
  if (division.threads == 0 && file.is_pipe()) {
    division.threads = std::clamp(os::usable_processors() / 2, 1U, kMostPipeThreads);
  }
  write_blocks<os::BlockWriter>(lines, division, file);
}

}  // namespace vkmr
