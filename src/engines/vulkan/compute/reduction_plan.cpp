#include "engines/vulkan/compute/reduction_plan.hpp"

#include <algorithm>

namespace vkmr::vulkan {
namespace {

/// Wide levels are spread and narrow ones folded (see reduce_subgroup.comp). The first pass always
/// spreads, so that the small self-test goes through both kinds.
ReductionPass choose_levels(const ReductionShape& shape, const NodeRun& nodes) {
  if (shape.kind == Reduction::plain) return {};
  const unsigned more = floor_log2(nodes.count) - 1;
  if (nodes.level == 0 || nodes.count > shape.narrow_level) {
    return {.spread = std::min(more, 1U)};
  }
  return {.fold = std::min(more, floor_log2(shape.cluster))};
}

NodeRun part_of(const NodeRun& nodes, std::uint32_t begin, std::uint32_t end) {
  return {nodes.level, begin, end - begin, nodes.position + (begin - nodes.index)};
}

}  // namespace

ReductionPlan::ReductionPlan(const ReductionShape& shape, std::uint32_t width, std::uint32_t begin,
                             std::uint32_t end)
    : used(end) {
  NodeRun nodes{0, begin, end - begin, begin};
  std::vector<NodeRun> right_edge;
  for (std::uint32_t free = width; nodes.count > 1; free = used) {
    ReductionPass pass = choose_levels(shape, nodes);
    const std::uint32_t group = 1U << pass.levels();
    const std::uint32_t first = round_up(nodes.index, group);
    const std::uint32_t last = (nodes.index + nodes.count) / group * group;
    if (first >= last) break;

    results.push_back(part_of(nodes, nodes.index, first));
    right_edge.push_back(part_of(nodes, last, nodes.index + nodes.count));
    pass.source = part_of(nodes, first, last);
    pass.target = free;
    passes.push_back(pass);
    nodes = {nodes.level + pass.levels(), first / group, pass.outputs(), pass.target};
    used = pass.target + pass.outputs();
  }
  results.push_back(nodes);
  results.insert(results.end(), right_edge.rbegin(), right_edge.rend());
  std::erase_if(results, [](const NodeRun& run) { return run.count == 0; });
}

std::vector<NodeRun> ReductionPlan::groups_above(std::span<const std::uint32_t> leaves) const {
  std::vector<NodeRun> groups;
  for (const ReductionPass& pass : passes) {
    const std::uint32_t group = 1U << pass.levels();
    std::uint32_t next = pass.source.index;
    for (const std::uint32_t leaf : leaves) {
      const std::uint32_t first = (leaf >> pass.source.level) / group * group;
      if (first < next || first >= pass.source.index + pass.source.count) continue;
      next = first + group;
      groups.push_back(part_of(pass.source, first, next));
    }
  }
  return groups;
}

std::optional<NodeRun> ReductionPlan::source_of(unsigned level) const {
  for (const ReductionPass& pass : passes) {
    const unsigned top = pass.source.level + pass.levels();
    if (level < top) return pass.source;
    if (level == top)
      return NodeRun{top, pass.source.index >> pass.levels(), pass.outputs(), pass.target};
  }
  return std::nullopt;
}

std::uint64_t slice_positions(Reduction kind, std::uint64_t width) {
  // Every pass at least halves its nodes, and the first subgroup pass leaves a quarter.
  return kind == Reduction::plain ? 2 * width : width + width / 2 + 1;
}

}  // namespace vkmr::vulkan
