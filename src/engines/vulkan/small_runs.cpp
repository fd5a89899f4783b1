#include "engines/vulkan/small_runs.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "engines/vulkan/compute/scan.hpp"
#include "engines/vulkan/device_resources.hpp"
#include "engines/vulkan/platform.hpp"
#include "input/lines.hpp"

namespace vkmr::vulkan {
namespace {

/// Returns what the device must find in the batch's bytes.
Tally count_on_host(BatchRoom& room, Batch& batch) {
  if (batch.content != Content::lines)
    return {.records = batch.records.size(), .lines = batch.records.size()};
  Tally found;
  split_lines(room.buffer.data(), batch.bytes, batch.framing, room.extents, found);
  batch.count_lines(found);
  return found;
}

}  // namespace

/// Waits for a seat, and for a staging buffer if the device needs one, and gives them back.
class SmallRuns::HeldSeat {
 public:
  explicit HeldSeat(SmallRuns& runs) : runs_(runs) {
    const MutexLock lock(runs_.mutex_);
    const auto count = static_cast<std::uint32_t>(runs_.seats_.size());
    if (runs_.free_seats_.empty() && count < std::min(runs_.resources_.ring->slots, kTreesAtOnce)) {
      seat_ = &runs_.seats_.emplace_back();
      seat_->slot = count;
      return;
    }
    while (runs_.free_seats_.empty()) runs_.seat_freed_.wait(lock);
    seat_ = runs_.free_seats_.back();
    runs_.free_seats_.pop_back();
  }
  HeldSeat(const HeldSeat&) = delete;
  HeldSeat& operator=(const HeldSeat&) = delete;

  ~HeldSeat() {
    if (staging_) runs_.resources_.uploader->staging().release(*staging_);
    const MutexLock lock(runs_.mutex_);
    runs_.free_seats_.push_back(seat_);
    runs_.seat_freed_.notify_one();
  }

  /// Throws AllocationRefused.
  void get_memory() {
    DeviceResources& resources = runs_.resources_;
    if (!seat_->slice) {
      seat_->slice.emplace(resources.device, resources.pipelines, *resources.ring,
                           resources.reduction, resources.sizing.small_slice_width(),
                           resources.word_order);
    }
    if (resources.uploader) staging_ = resources.uploader->staging().acquire();
  }

  [[nodiscard]] std::uint32_t slot() const { return seat_->slot; }
  [[nodiscard]] Slice& slice() const { return *seat_->slice; }
  /// Null if batches are read straight into the ring.
  [[nodiscard]] const Buffer* staging() const {
    return staging_ ? &runs_.resources_.uploader->buffer(*staging_) : nullptr;
  }

 private:
  SmallRuns& runs_;
  Seat* seat_ = nullptr;
  std::optional<std::size_t> staging_;
};

/// The next records of a batch, as many as go into the seat's slice, which is closed around them.
struct SmallRuns::Work {
  const HeldSeat& seat;
  const Batch& batch;
  /// The bytes of the slot that are in use.
  std::uint32_t size;
  /// As for Scan::add().
  std::uint32_t first;
  std::uint32_t count;

  // Set by the step.
  shader::TileEntry sums{};
  StageTimes times;
  bool is_done = false;
};

std::optional<RunResult> SmallRuns::try_run(BatchSource& source, const CompactRange& tree,
                                            const RunRequest& request) {
  HeldSeat seat(*this);
  try {
    seat.get_memory();
  } catch (const AllocationRefused&) {
    return std::nullopt;
  }
  RunBatches batches(source, request);
  return run(seat, batches, tree);
}

RunResult SmallRuns::run(const HeldSeat& seat, RunBatches& batches, CompactRange tree) {
  const Ring& ring = *resources_.ring;
  const RunRequest& request = batches.request();
  SlotFiller filler(ring, tree.scheme().hasher(), /*readers=*/1,
                    std::min<std::size_t>(ring.layout.batch_size, kMaxListedBytes));
  BatchRoom& room = filler.room_for(seat.slot(), seat.staging());
  Slice& slice = seat.slice();
  std::uint64_t next_leaf = tree.end();
  StageTimes times;
  while (std::optional<Batch> batch = batches.next(room)) {
    const Tally expected = count_on_host(room, *batch);
    const std::uint32_t size = filler.publish(*batch);
    for (std::uint32_t placed = 0; placed < batch->tally.records;) {
      slice.open(next_leaf);
      const std::uint32_t first = slice.filled() - placed;
      const std::uint32_t count = slice.extend(batch->tally.records - placed);
      slice.close(request.sink, request.stops_at_leaves);

      Work work{seat, *batch, size, first, count};
      wait_for_step(work);
      const auto [records, lines, dropped_crs, next_line] = work.sums;
      if (Tally{records, lines, dropped_crs} != expected ||
          (lines > 0 && next_line != batch->bytes.end))
        throw DeviceError("it miscounted the records of a batch");
      slice.collect(tree, request.sink);
      times.add(work.times);
      placed += count;
      next_leaf += count;
    }
  }
  return {std::move(tree), batches.reason(), {resources_.device.info().name, times}};
}

void SmallRuns::wait_for_step(Work& work) {
  MutexLock lock(mutex_);
  waiting_.push_back(&work);
  while (!work.is_done) {
    if (is_stepping_) {
      step_ended_.wait(lock);
      continue;
    }
    // This thread takes the step for all that have gathered during the last one.
    const std::vector<Work*> group = take_first(waiting_, shader::kMaxScanBatches);
    std::optional<std::string> failure = failure_;
    is_stepping_ = true;
    lock.unlock();
    try {
      if (!failure) take_step(group);
    } catch (const vk::SystemError& error) {
      failure = explain(error);
    } catch (const std::exception& error) {
      failure = error.what();
    }
    lock.lock();
    failure_ = std::move(failure);
    for (Work* done : group) done->is_done = true;
    is_stepping_ = false;
    step_ended_.notify_all();
  }
  // Each thread gets an error of its own, since its callers add places to it.
  if (failure_) throw DeviceError("{}", *failure_);
}

void SmallRuns::take_step(std::span<Work* const> group) {
  const ComputeResources resources = resources_.for_computing();
  const Ring& ring = resources.ring;
  const std::deque<Slice*> none;
  Step step(resources, none);
  const Commands& commands = step.commands();

  Scan all(resources);
  for (const Work* work : group) {
    if (const Buffer* staging = work->seat.staging())
      ring.upload(commands, *staging, work->seat.slot(), work->size);
    work->seat.slice().clear(commands);
    work->seat.slice().preset_records(commands);
    all.add(work->seat.slot(), work->batch);
  }
  step.end_phase(resources_.uploader ? std::optional(Stage::upload) : std::nullopt);
  all.count(step);

  for (const Work* work : group) {
    Scan one(resources);
    one.add(work->seat.slot(), work->batch, work->first);
    one.place(commands, work->seat.slice());
  }
  step.end_phase(Stage::scan);
  for (const Work* work : group)
    work->seat.slice().map(commands, work->count, work->batch.bytes.size());
  step.end_phase(Stage::map);

  const auto has_passes_left = [](const Work* work) {
    return work->seat.slice().has_passes_left();
  };
  while (std::any_of(group.begin(), group.end(), has_passes_left)) {
    for (const Work* work : group) {
      if (has_passes_left(work)) work->seat.slice().reduce_further(commands);
    }
    step.end_phase(Stage::reduce);
  }
  // The copies to the host all come last, since some GPUs stall between a dispatch and a copy.
  for (const Work* work : group) work->seat.slice().reduce_further(commands);

  StageTimes times;
  step.run(times);
  const auto sums = ring.read_sums();
  for (std::size_t i = 0; i < group.size(); ++i) {
    group[i]->sums = sums[i];
    group[i]->times.add(times, 1.0 / static_cast<double>(group.size()));
  }
}

}  // namespace vkmr::vulkan
