#include "engines/vulkan/compute/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "base/stopwatch.hpp"
#include "base/task_group.hpp"
#include "input/line_error.hpp"

namespace vkmr::vulkan {

StageTimes Scheduler::run() {
  while (true) {
    std::vector<LoadedBatch> fresh = queue_.take(can_place());
    if (fresh.empty() && !can_place()) break;
    take_step(std::move(fresh));
  }
  if (!counted_.empty()) throw Cancelled();  // An earlier batch never came: its reader failed.

  if (filling_ != nullptr) close_slice();
  if (!closed_.empty()) {
    Step step(resources_, resources_.commands, closed_);
    step.finish_reducing(*closed_.back());
    step.run(times_);
    collect();
  }
  return times_;
}

void Scheduler::take_step(std::vector<LoadedBatch> fresh) {
  Step step(resources_, resources_.commands, closed_);
  std::vector<ScannedBatch> scanned;
  scanned.reserve(fresh.size());
  for (const auto& [slot, batch] : fresh) scanned.push_back({slot, batch.bytes.end});
  if (!scanned.empty()) step.count(scanned);
  // A map of chunks takes as long as one lane needs for one chunk, however many it has. So all that
  // waits is counted first, and then mapped together.
  const bool more_may_wait =
      fresh.size() == shader::kMaxScanBatches && fresh.front().batch.content == Content::chunks;
  if (!more_may_wait) fill_slices(step);
  for (const LoadedBatch& loaded : fresh)
    resources_.ring->reset_upload_times(step.commands(), loaded.slot, 1);
  const Stopwatch clock;
  step.run(times_);

  queue_.finish(finishing_, clock.seconds());
  finishing_.clear();
  accept_counts(std::move(fresh));
  collect();
}

void Scheduler::accept_counts(std::vector<LoadedBatch> fresh) {
  resources_.ring->sums.refresh();
  for (LoadedBatch& loaded : fresh) {
    const shader::TileEntry sums = resources_.ring->sums_of(loaded.slot);
    CountedBatch counted{std::move(loaded)};
    Batch& batch = counted.batch;
    if (batch.content == Content::lines && batch.framing.refuses_nul &&
        sums.next_line == shader::kFoundNul) {
      throw nul_error();
    }
    // Compares the GPU's counts with what the host knows: where the last line ends, and how many
    // records were decoded.
    bool plausible = batch.bytes.size() == 0 || sums.next_line == batch.bytes.end;
    if (batch.content == Content::lines) {
      plausible = plausible && sums.records <= sums.lines && sums.lines <= batch.bytes.size();
      if (plausible) batch.count_lines({sums.records, sums.lines, sums.dropped_crs});
    } else {
      plausible = plausible && sums.records + (batch.last_leaf ? 1 : 0) == batch.tally.records;
    }
    if (!plausible) throw DeviceError("it miscounted the records of a batch");
    const std::uint64_t number = batches_.batches_before(batch);
    counted_.emplace(number, std::move(counted));
  }
}

void Scheduler::fill_slices(Step& step) {
  while (can_place()) {
    if (filling_ == nullptr) filling_ = open_slice(step);
    if (filling_ == nullptr) return;
    fill_slice(step, *filling_);
    if (filling_->filled() < filling_->width()) return;
    close_slice();
  }
}

Slice* Scheduler::open_slice(Step& step) {
  for (Slice& slice : resources_.slices) {
    if (std::find(closed_.begin(), closed_.end(), &slice) != closed_.end()) continue;
    slice.open(next_leaf_);
    slice.clear(step.commands());
    step.end_phase(std::nullopt);
    return &slice;
  }
  // Every slice is in use. This step finishes the oldest, so that the next step can reuse it.
  step.finish_reducing(*closed_.front());
  return nullptr;
}

void Scheduler::fill_slice(Step& step, Slice& slice) {
  std::vector<ScannedBatch> scanned;
  std::uint64_t bytes = 0;
  const std::uint32_t start = slice.filled();
  while (can_place() && slice.filled() < slice.width()) {
    CountedBatch& counted = counted_.at(next_batch_);
    const Batch& batch = counted.batch;
    scanned.push_back({counted.slot, batch.bytes.end,
                       slice.filled() - static_cast<std::uint32_t>(counted.placed)});
    counted.placed += slice.extend(batch.tally.records - counted.placed);
    bytes += batch.bytes.size();
    if (counted.placed == batch.tally.records) {
      finishing_.push_back({counted.slot, std::move(counted.batch)});
      counted_.erase(next_batch_++);
    }
  }

  const std::uint32_t count = slice.filled() - start;
  if (count == 0) return;
  for (std::span<const ScannedBatch> rest = scanned; !rest.empty();) {
    const auto group = rest.first(std::min<std::size_t>(rest.size(), shader::kMaxScanBatches));
    step.place(group, slice);
    rest = rest.subspan(group.size());
  }
  step.end_phase(Stage::scan);
  slice.map(step.commands(), count, bytes);
  step.end_phase(Stage::map);
  next_leaf_ += count;
}

void Scheduler::close_slice() {
  filling_->close(batches_.request().sink, batches_.request().stops_at_leaves);
  closed_.push_back(std::exchange(filling_, nullptr));
}

void Scheduler::collect() {
  for (; !closed_.empty() && closed_.front()->is_reduced(); closed_.pop_front()) {
    closed_.front()->collect(tree_, batches_.request().sink);
  }
}

}  // namespace vkmr::vulkan
