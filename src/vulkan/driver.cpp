#include "vulkan/driver.hpp"

#include <cstring>

#include "base/crew.hpp"
#include "base/stopwatch.hpp"

namespace vkmr::vulkan {
namespace {

std::uint32_t tiles_in(const Batch& batch) {
  return std::max(divide_up(batch.bytes.end, shader::kTileSize), 1U);
}

}  // namespace

Driver::Driver(Workshop& workshop, BatchReader& reader, Content content, RingQueue& queue,
               CompactRange& tree, TreeObserver* observer)
    : workshop_(workshop),
      ring_(*workshop.ring),
      reader_(reader),
      content_(content),
      queue_(queue),
      tree_(tree),
      observer_(observer),
      next_leaf_(tree.end()) {
  for (Slice& slice : workshop_.slices) slice.abandon();
}

StageTimes Driver::run() {
  while (true) {
    const std::vector<LoadedBatch> fresh = queue_.take(!can_place());
    if (fresh.empty() && !can_place()) break;
    take_step(fresh);
  }
  if (!counted_.empty()) throw Cancelled();  // A reader failed with an earlier batch.

  if (filling_ != nullptr) close_slice();
  if (!closed_.empty()) {
    Step step(workshop_, closed_);
    step.finish_reducing(*closed_.back());
    step.run(times_);
    harvest();
  }
  return times_;
}

void Driver::take_step(const std::vector<LoadedBatch>& fresh) {
  Step step(workshop_, closed_);
  if (!fresh.empty()) count(step, fresh);
  fill_slices(step);
  for (const LoadedBatch& loaded : fresh) ring_.reset_upload_times(step.commands(), loaded.slot, 1);
  const Stopwatch clock;
  step.run(times_);

  queue_.finish(finishing_, clock.seconds());
  for (const LoadedBatch& loaded : finishing_) reader_.note_hashed(loaded.batch);
  finishing_.clear();
  accept_counts(fresh);
  harvest();
}

shader::ScanParameters Driver::scan_parameters() const {
  return {.slot_size = ring_.layout.size,
          .bytes_offset = ring_.layout.bytes_offset,
          .entries_per_slot = ring_.layout.tile_entries,
          .slice_width = workshop_.sizing.slice_width};
}

void Driver::count(Step& step, const std::vector<LoadedBatch>& fresh) const {
  shader::ScanParameters parameters = scan_parameters();
  std::uint32_t batches = 0;
  std::uint32_t tiles = 0;
  for (const auto& [slot, batch] : fresh) {
    parameters.batches[batches++].slot = slot;
    tiles = std::max(tiles, tiles_in(batch));
  }

  const vk::DescriptorSet bindings = workshop_.slices.front().bindings();
  workshop_.pipelines.dispatch(step.commands(), Shader::count, bindings, parameters, tiles,
                               batches);
  step.end_phase(Stage::scan);
  workshop_.pipelines.dispatch(step.commands(), Shader::sum, bindings, parameters, 1, batches);
  step.end_phase(Stage::scan);
}

void Driver::accept_counts(const std::vector<LoadedBatch>& fresh) {
  ring_.sums.refresh();
  for (std::size_t i = 0; i < fresh.size(); ++i) {
    shader::TileEntry sums{};
    std::memcpy(&sums, ring_.sums.data() + i * sizeof sums, sizeof sums);
    CountedBatch counted{fresh[i]};
    Batch& batch = counted.batch;
    // The host knows where the last line ends, and how many records it has decoded.
    bool plausible = batch.bytes.size() == 0 || sums.next_line == batch.bytes.end;
    if (content_ == Content::lines) {
      plausible = plausible && sums.records <= sums.lines && sums.lines <= batch.bytes.size();
      batch.tally += {sums.records, sums.lines, sums.dropped_crs};
      reader_.report(batch);
    } else {
      plausible = plausible && sums.records + (batch.last_leaf ? 1 : 0) == batch.tally.records;
    }
    if (!plausible) throw DeviceError("it miscounted the records of a batch");
    counted_.emplace(batch.sequence, counted);
  }
}

void Driver::fill_slices(Step& step) {
  while (can_place()) {
    if (filling_ == nullptr) filling_ = open_slice(step);
    if (filling_ == nullptr) return;
    fill_slice(step, *filling_);
    if (filling_->filled() < filling_->width()) return;
    close_slice();
  }
}

Slice* Driver::open_slice(Step& step) {
  for (Slice& slice : workshop_.slices) {
    if (slice.state() != Slice::State::idle) continue;
    slice.open(step.commands(), next_leaf_);
    step.end_phase(std::nullopt);
    return &slice;
  }
  // The next step can have the oldest.
  step.finish_reducing(*closed_.front());
  return nullptr;
}

void Driver::fill_slice(Step& step, Slice& slice) {
  shader::ScanParameters parameters = scan_parameters();
  std::uint32_t batches = 0;
  std::uint32_t tiles = 0;
  std::uint64_t bytes = 0;
  std::uint32_t end = slice.filled();
  for (; batches < shader::kMaxScanBatches && can_place() && end < slice.width(); ++batches) {
    CountedBatch& counted = counted_.at(next_sequence_);
    const Batch& batch = counted.batch;
    parameters.batches[batches] = {counted.slot, end - static_cast<std::uint32_t>(counted.placed)};
    const auto fitting = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(batch.tally.records - counted.placed, slice.width() - end));
    end += fitting;
    counted.placed += fitting;
    tiles = std::max(tiles, tiles_in(batch));
    bytes += batch.bytes.size();
    if (counted.placed == batch.tally.records) {
      reader_.records_before(batch);
      finishing_.push_back({counted.slot, batch});
      counted_.erase(next_sequence_++);
    }
  }

  const std::uint32_t count = end - slice.filled();
  if (count == 0) return;
  workshop_.pipelines.dispatch(step.commands(), Shader::place, slice.bindings(), parameters, tiles,
                               batches);
  step.end_phase(Stage::scan);
  slice.map(step.commands(), count, bytes);
  step.end_phase(Stage::map);
  next_leaf_ += count;
}

void Driver::close_slice() {
  filling_->close(observer_);
  closed_.push_back(std::exchange(filling_, nullptr));
}

void Driver::harvest() {
  for (; !closed_.empty() && closed_.front()->state() == Slice::State::reduced;
       closed_.pop_front()) {
    closed_.front()->harvest(tree_, observer_);
  }
}

}  // namespace vkmr::vulkan
