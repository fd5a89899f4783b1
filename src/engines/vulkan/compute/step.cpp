#include "engines/vulkan/compute/step.hpp"

#include <algorithm>

namespace vkmr::vulkan {

Step::Step(DeviceResources& resources, Commands& commands, const std::deque<Slice*>& closed)
    : resources_(resources), commands_(commands), closed_(closed) {
  commands.begin();
  commands.barrier();
  if (const auto& times = resources_.step_times) {
    times->reset(commands, 0, kTimestamps);
    times->write(commands, 0);
  }
}

void Step::count(std::span<const ScannedBatch> batches) {
  for (const Shader kind : {Shader::count, Shader::sum}) {
    // These shaders use no slice, so the bindings of any slice will do.
    dispatch_scan(kind, batches, resources_.slices.front().bindings());
    end_phase(Stage::scan);
  }
}

void Step::place(std::span<const ScannedBatch> batches, const Slice& slice) const {
  dispatch_scan(Shader::place, batches, slice.bindings(), slice.width());
}

void Step::dispatch_scan(Shader kind, std::span<const ScannedBatch> batches,
                         vk::DescriptorSet bindings, std::uint32_t slice_width) const {
  const SlotLayout& layout = resources_.ring->layout;
  shader::ScanParameters parameters{.slot_size = layout.size,
                                    .bytes_offset = layout.bytes_offset,
                                    .entries_per_slot = layout.tile_entries,
                                    .slice_width = slice_width};
  std::uint32_t rows = 0;
  std::uint32_t most_tiles = 1;
  for (const ScannedBatch& batch : batches) {
    parameters.batches[rows++] = {batch.slot, batch.first};
    most_tiles = std::max(most_tiles, divide_up(batch.end, shader::kTileSize));
  }
  // One workgroup sums up a whole batch. The other shaders have a workgroup for each tile.
  resources_.pipelines.dispatch(commands(), kind, bindings, parameters,
                                kind == Shader::sum ? 1 : most_tiles, rows);
}

void Step::end_phase(std::optional<Stage> stage) {
  // A reduction pass shares the phase, unless each stage is to be timed on its own.
  if (!resources_.step_times) reduce_further();
  barrier(stage);
}

void Step::finish_reducing(const Slice& slice) {
  while (!slice.is_reduced()) barrier(reduce_further());
}

std::optional<Stage> Step::reduce_further() {
  for (Slice* slice : closed_) {
    if (slice->is_reduced()) continue;
    const bool hashes = slice->has_passes_left();
    slice->reduce_further(commands());
    return hashes ? std::optional(Stage::reduce) : std::nullopt;
  }
  return std::nullopt;
}

void Step::barrier(std::optional<Stage> stage) {
  commands().barrier();
  if (!resources_.step_times) return;
  intervals_.push_back(stage);
  resources_.step_times->write(commands(), static_cast<std::uint32_t>(intervals_.size()));
}

void Step::run(StageTimes& times) {
  commands().show_host();
  commands_.run();
  if (!resources_.step_times) return;
  const std::vector<double> seconds =
      resources_.step_times->intervals(0, static_cast<std::uint32_t>(intervals_.size() + 1));
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    if (intervals_[i]) times.add(*intervals_[i], seconds[i]);
  }
}

}  // namespace vkmr::vulkan
