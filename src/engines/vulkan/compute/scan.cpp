#include "engines/vulkan/compute/scan.hpp"

#include <algorithm>

namespace vkmr::vulkan {

Scan::Scan(const ComputeResources& resources)
    : resources_(resources),
      parameters_{.slot_size = resources.ring.layout.size,
                  .bytes_offset = resources.ring.layout.bytes_offset,
                  .entries_per_slot = resources.ring.layout.tile_entries} {}

void Scan::add(std::uint32_t slot, const Batch& batch, std::uint32_t first) {
  parameters_.batches[batches_++] = {slot, first};
  most_tiles_ = std::max(most_tiles_, divide_up(batch.bytes.end, shader::kTileSize));
}

void Scan::count(Step& step) const {
  // These shaders use no slice, so the bindings of any will do.
  const vk::DescriptorSet bindings = resources_.slices.front().bindings();
  const Pipelines& pipelines = resources_.pipelines;
  pipelines.dispatch(step.commands(), Shader::count, bindings, parameters_, most_tiles_, batches_);
  step.end_phase(Stage::scan);
  pipelines.dispatch(step.commands(), Shader::sum, bindings, parameters_, 1, batches_);
  step.end_phase(Stage::scan);
}

void Scan::place(const Commands& commands, const Slice& slice) {
  parameters_.slice_width = slice.width();
  resources_.pipelines.dispatch(commands, Shader::place, slice.bindings(), parameters_, most_tiles_,
                                batches_);
}

}  // namespace vkmr::vulkan
