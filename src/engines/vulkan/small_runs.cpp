#include "engines/vulkan/small_runs.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

#include "base/task_group.hpp"
#include "engines/vulkan/compute/step.hpp"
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

/// One run's part of a step: as many records of a batch as fit into the seat's slice.
struct SmallRuns::Work {
  const Seat& seat;
  const Batch& batch;
  /// The bytes of the slot that are in use.
  std::uint32_t size;
  /// The position in the slice of the batch's first record. It wraps below zero if earlier steps
  /// have hashed some of the records.
  std::uint32_t first;
  std::uint32_t count;

  // Set by the step.
  shader::TileEntry sums{};
  StageTimes times;
  bool is_done = false;
};

SmallRuns::SmallRuns(DeviceResources& resources)
    : resources_(resources),
      slices_(std::min(resources.ring->slots, kTreesAtOnce)),
      slots_(static_cast<std::uint32_t>(slices_.size())),
      // The timestamps serve one step at a time.
      idle_commands_(resources.step_times ? 1 : 2) {}

std::optional<RunResult> SmallRuns::try_run(BatchSource& source, const CompactRange& tree,
                                            const RunRequest& request) {
  const std::uint32_t slot = slots_.acquire();
  const ScopeExit free_slot([this, slot] { slots_.release(slot); });
  std::optional<Slice>& slice = slices_[slot];
  try {
    if (!slice) {
      slice.emplace(resources_.device, resources_.pipelines, *resources_.ring, resources_.reduction,
                    resources_.sizing.small_slice_width(), resources_.word_order);
    }
  } catch (const AllocationRefused&) {
    return std::nullopt;
  }

  RunBatches batches(source, request);
  if (!resources_.uploader) return run({slot, *slice, nullptr}, batches, tree);
  const Buffer* const staging = resources_.uploader->acquire();
  const ScopeExit free_staging([this, staging] { resources_.uploader->release(staging); });
  return run({slot, *slice, staging}, batches, tree);
}

RunResult SmallRuns::run(const Seat& seat, RunBatches& batches, CompactRange tree) {
  const Ring& ring = *resources_.ring;
  const RunRequest& request = batches.request();
  SlotFiller filler(ring, tree.scheme().hasher(),
                    {1, std::min<std::size_t>(ring.layout.batch_size, kMaxListedBytes)});
  BatchRoom& room = filler.room_for(seat.slot, seat.staging);
  Slice& slice = seat.slice;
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
    if (idle_commands_.empty() || waiting_.empty()) {
      step_ended_.wait(lock);
      continue;
    }
    // This thread takes a step for the runs that are waiting. Nothing
    // outside the try block may throw, or the list would keep a pointer to work that is gone.
    const auto size = std::min<std::ptrdiff_t>(std::ssize(waiting_), shader::kMaxScanBatches);
    std::list<Work*> group;
    group.splice(group.end(), waiting_, waiting_.begin(), std::next(waiting_.begin(), size));
    std::exception_ptr failure = failure_;
    std::list<std::optional<Commands>> own;
    own.splice(own.end(), idle_commands_, idle_commands_.begin());
    lock.unlock();
    try {
      std::optional<Commands>& commands = own.front();
      if (!commands) commands.emplace(resources_.device, resources_.device.compute_queue());
      if (!failure) take_step(group, *commands);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (!failure_) failure_ = std::move(failure);
    for (Work* done : group) done->is_done = true;
    idle_commands_.splice(idle_commands_.begin(), own);
    step_ended_.notify_all();
  }
  // Each thread gets an error of its own, since its callers add the names of places to it.
  try {
    if (failure_) std::rethrow_exception(failure_);
  } catch (const vk::SystemError& error) {
    throw DeviceError("{}", explain(error));
  } catch (const std::exception& error) {
    throw DeviceError("{}", error.what());
  }
}

void SmallRuns::take_step(const std::list<Work*>& group, Commands& commands) {
  const Ring& ring = *resources_.ring;
  const std::deque<Slice*> none;
  Step step(resources_, commands, none);

  std::vector<ScannedBatch> all;
  for (const Work* work : group) {
    if (const Buffer* staging = work->seat.staging)
      ring.upload(commands, *staging, work->seat.slot, work->size);
    work->seat.slice.clear(commands);
    work->seat.slice.preset_records(commands);
    all.push_back({work->seat.slot, work->batch.bytes.end});
  }
  step.end_phase(resources_.uploader ? std::optional(Stage::upload) : std::nullopt);
  step.count(all);

  for (const Work* work : group) {
    const ScannedBatch one{work->seat.slot, work->batch.bytes.end, work->first};
    step.place({&one, 1}, work->seat.slice);
  }
  step.end_phase(Stage::scan);
  for (const Work* work : group)
    work->seat.slice.map(commands, work->count, work->batch.bytes.size());
  step.end_phase(Stage::map);

  const auto has_passes_left = [](const Work* work) { return work->seat.slice.has_passes_left(); };
  while (std::any_of(group.begin(), group.end(), has_passes_left)) {
    for (const Work* work : group) {
      if (has_passes_left(work)) work->seat.slice.reduce_further(commands);
    }
    step.end_phase(Stage::reduce);
  }
  // The copies to the host all come last, since some GPUs stall between a dispatch and a copy.
  for (const Work* work : group) work->seat.slice.reduce_further(commands);

  StageTimes times;
  step.run(times);
  ring.sums.refresh();
  for (Work* work : group) {
    work->sums = ring.sums_of(work->seat.slot);
    work->times.add(times, 1.0 / static_cast<double>(group.size()));
  }
}

}  // namespace vkmr::vulkan
