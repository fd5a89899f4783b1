#include "engines/vulkan/compute/scheduler.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/stopwatch.hpp"
#include "base/task_group.hpp"
#include "input/not_text.hpp"

namespace vkmr::vulkan {
namespace {

std::uint32_t tiles_in(const Batch& batch) {
  return std::max(divide_up(batch.bytes.end, shader::kTileSize), 1U);
}

}  // namespace

Scheduler::Scheduler(const ComputeResources& resources, const RunBatches& batches, RingQueue& queue,
                     CompactRange& tree, const RunRequest& request)
    : resources_(resources),
      ring_(resources.ring),
      batches_(batches),
      queue_(queue),
      tree_(tree),
      request_(request),
      next_leaf_(tree.end()) {
  for (Slice& slice : resources_.slices) slice.abandon();
}

StageTimes Scheduler::run() {
  while (true) {
    std::vector<LoadedBatch> fresh = queue_.take(can_place());
    if (fresh.empty() && !can_place()) break;
    take_step(std::move(fresh));
  }
  if (!counted_.empty()) throw Cancelled();  // An earlier batch never came: its reader failed.

  if (filling_ != nullptr) close_slice();
  if (!closed_.empty()) {
    Step step(resources_, closed_);
    step.finish_reducing(*closed_.back());
    step.run(times_);
    collect();
  }
  return times_;
}

void Scheduler::take_step(std::vector<LoadedBatch> fresh) {
  Step step(resources_, closed_);
  if (!fresh.empty()) count(step, fresh);
  fill_slices(step);
  for (const LoadedBatch& loaded : fresh) ring_.reset_upload_times(step.commands(), loaded.slot, 1);
  const Stopwatch clock;
  step.run(times_);

  queue_.finish(finishing_, clock.seconds());
  finishing_.clear();
  accept_counts(std::move(fresh));
  collect();
}

shader::ScanParameters Scheduler::scan_parameters() const {
  return {.slot_size = ring_.layout.size,
          .bytes_offset = ring_.layout.bytes_offset,
          .entries_per_slot = ring_.layout.tile_entries,
          .slice_width = resources_.slices.front().width()};
}

void Scheduler::count(Step& step, const std::vector<LoadedBatch>& fresh) const {
  shader::ScanParameters parameters = scan_parameters();
  std::uint32_t batches = 0;
  std::uint32_t tiles = 0;
  for (const auto& [slot, batch] : fresh) {
    parameters.batches[batches++].slot = slot;
    tiles = std::max(tiles, tiles_in(batch));
  }

  const vk::DescriptorSet bindings = resources_.slices.front().bindings();
  resources_.pipelines.dispatch(step.commands(), Shader::count, bindings, parameters, tiles,
                                batches);
  step.end_phase(Stage::scan);
  resources_.pipelines.dispatch(step.commands(), Shader::sum, bindings, parameters, 1, batches);
  step.end_phase(Stage::scan);
}

void Scheduler::accept_counts(std::vector<LoadedBatch> fresh) {
  ring_.sums.refresh();
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    shader::TileEntry sums{};
    std::memcpy(&sums, ring_.sums.data() + i * sizeof sums, sizeof sums);
    CountedBatch counted{std::move(fresh[i])};
    Batch& batch = counted.batch;
    if (batch.content == Content::lines && batch.framing.refuses_nul &&
        sums.next_line == shader::kFoundNul) {
      throw nul_error();
    }
    // Holds the GPU's counts to what the host knows: where the last line ends, and how many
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
    if (slice.state() != Slice::State::idle) continue;
    slice.open(step.commands(), next_leaf_);
    step.end_phase(std::nullopt);
    return &slice;
  }
  // Every slice is in use. This step finishes the oldest, so that the next step can reuse it.
  step.finish_reducing(*closed_.front());
  return nullptr;
}

void Scheduler::fill_slice(Step& step, Slice& slice) {
  shader::ScanParameters parameters = scan_parameters();
  std::uint32_t batches = 0;
  std::uint32_t tiles = 0;
  std::uint64_t bytes = 0;
  std::uint32_t end = slice.filled();
  for (; batches < shader::kMaxScanBatches && can_place() && end < slice.width(); ++batches) {
    CountedBatch& counted = counted_.at(next_batch_);
    const Batch& batch = counted.batch;
    parameters.batches[batches] = {counted.slot, end - static_cast<std::uint32_t>(counted.placed)};
    const auto fitting = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(batch.tally.records - counted.placed, slice.width() - end));
    end += fitting;
    counted.placed += fitting;
    tiles = std::max(tiles, tiles_in(batch));
    bytes += batch.bytes.size();
    if (counted.placed == batch.tally.records) {
      finishing_.push_back({counted.slot, std::move(counted.batch)});
      counted_.erase(next_batch_++);
    }
  }

  const std::uint32_t count = end - slice.filled();
  if (count == 0) return;
  resources_.pipelines.dispatch(step.commands(), Shader::place, slice.bindings(), parameters, tiles,
                                batches);
  step.end_phase(Stage::scan);
  slice.map(step.commands(), count, bytes);
  step.end_phase(Stage::map);
  next_leaf_ += count;
}

void Scheduler::close_slice() {
  filling_->close(request_.sink, request_.stops_at_leaves);
  closed_.push_back(std::exchange(filling_, nullptr));
}

void Scheduler::collect() {
  for (; !closed_.empty() && closed_.front()->state() == Slice::State::reduced;
       closed_.pop_front()) {
    closed_.front()->collect(tree_, request_.sink);
  }
}

}  // namespace vkmr::vulkan
