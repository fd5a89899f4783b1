#pragma once

#include <bit>
#include <map>
#include <optional>
#include <vector>

#include "engines/vulkan/api/pipelines.hpp"
#include "engines/vulkan/compute/reduction_plan.hpp"
#include "engines/vulkan/feed/ring.hpp"
#include "tree/compact_range.hpp"

namespace vkmr::vulkan {

/// Device memory for an aligned run of width() leaves, and for the nodes above them. It is opened,
/// filled, closed, reduced and collected, and can then be opened again.
class Slice {
 public:
  Slice(Device& device, const Pipelines& pipelines, const Ring& ring, const ReductionShape& shape,
        std::uint32_t width, std::endian word_order);

  [[nodiscard]] vk::DescriptorSet bindings() const { return bindings_.set(); }
  [[nodiscard]] std::uint32_t width() const { return width_; }
  /// The position of the next leaf.
  [[nodiscard]] std::uint32_t filled() const { return end_; }

  void open(std::uint64_t first_leaf);
  /// Resets the flag for equal siblings. Call it once after each open(), with a barrier after it.
  void clear(const Commands& commands) const;
  /// Takes in up to `wanted` more leaves, and returns how many there was room for.
  std::uint32_t extend(std::uint64_t wanted);
  /// Fills the positions with a harmless record, for a map that runs before the host has checked
  /// the scan. If a failing device placed no record, the map could otherwise read outside the ring.
  void preset_records(const Commands& commands) const;
  /// Records the hashing of the last `count` records, which a scan has placed.
  void map(const Commands& commands, std::uint32_t count, std::uint64_t bytes) const;
  /// Plans the passes, and what is then copied to the host.
  void close(const LevelSink* sink, bool stops_at_leaves);
  /// Records one pass, or at last the copy to the host. Each needs a barrier after it.
  void reduce_further(const Commands& commands);
  [[nodiscard]] bool has_passes_left() const { return next_pass_ < plan_->passes.size(); }
  /// Whether the copy to the host has been recorded since close().
  [[nodiscard]] bool is_reduced() const { return next_pass_ > plan_->passes.size(); }
  /// Appends the slice to the tree, and shows the sink what it wants. The copy must have run.
  void collect(CompactRange& tree, LevelSink* sink);

 private:
  [[nodiscard]] std::uint32_t equal_flag() const;
  [[nodiscard]] std::vector<NodeRun> watched_groups(const LevelSink* sink) const;
  void show_level(const Scheme& scheme, unsigned level, LevelSink& sink) const;
  void request(std::uint32_t position, std::uint32_t count);
  [[nodiscard]] std::vector<Digest> fetch(std::uint32_t position, std::uint32_t count) const;

  Device& device_;
  const Pipelines& pipelines_;
  ReductionShape shape_;
  std::uint32_t width_;
  std::endian word_order_;
  Buffer nodes_;
  Bindings bindings_;
  std::optional<Buffer> download_;

  /// The index in the tree of the leaf at position 0.
  std::uint64_t base_ = 0;
  std::uint32_t begin_ = 0;
  std::uint32_t end_ = 0;
  std::optional<ReductionPlan> plan_;
  /// The copy to the host counts as one more pass after those of the plan.
  std::size_t next_pass_ = 0;
  /// The regions that are copied to download_, by their first position.
  std::map<std::uint32_t, vk::BufferCopy> requests_;
  std::uint64_t requested_bytes_ = 0;
};

}  // namespace vkmr::vulkan
