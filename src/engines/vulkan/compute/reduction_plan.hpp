#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engines/tuning.hpp"

namespace vkmr::vulkan {

/// How a device reduces its slices.
struct ReductionShape {
  Reduction kind = Reduction::plain;
  /// How many lanes are known to share a subgroup: a power of two from 4 on.
  std::uint32_t cluster = 4;
  /// Levels of at most this many nodes leave lanes to spare, so that folding them costs nothing.
  std::uint32_t narrow_level = 0;
};

/// Neighbouring nodes of one level of a slice.
struct NodeRun {
  unsigned level = 0;
  /// The first node's index on its level of the slice.
  std::uint32_t index = 0;
  std::uint32_t count = 0;
  /// The first node's position in the slice's buffer.
  std::uint32_t position = 0;
};

/// One dispatch, which turns each group of 2^levels() nodes into its root.
struct ReductionPass {
  NodeRun source;
  std::uint32_t target = 0;
  unsigned spread = 0;
  unsigned fold = 0;

  [[nodiscard]] unsigned levels() const { return 1 + spread + fold; }
  [[nodiscard]] std::uint32_t outputs() const { return source.count >> levels(); }
  [[nodiscard]] std::uint32_t lanes() const { return outputs() << fold; }
};

/// The passes over leaves [begin, end) of a slice. Each writes behind what the last one wrote, so
/// all their inputs are still there at the end. Shaders see only whole groups: at a ragged edge,
/// the nodes left over go to the host.
struct ReductionPlan {
  ReductionPlan(const ReductionShape& shape, std::uint32_t width, std::uint32_t begin,
                std::uint32_t end);

  /// The groups that passes reduce above these ascending leaves of the slice.
  [[nodiscard]] std::vector<NodeRun> groups_above(std::span<const std::uint32_t> leaves) const;

  /// The nodes that passes compute on `level`, or, if a pass climbs through that level without
  /// storing it, the nodes that this pass starts from. Nothing if no pass gets there.
  [[nodiscard]] std::optional<NodeRun> source_of(unsigned level) const;

  std::vector<ReductionPass> passes;
  /// The nodes that cover the leaves, from left to right. A full slice has one.
  std::vector<NodeRun> results;
  /// The position after the last one in use.
  std::uint32_t used = 0;
};

/// How many nodes a slice's buffer holds. No plan uses the last position.
std::uint64_t slice_positions(Reduction kind, std::uint64_t width);

}  // namespace vkmr::vulkan
