#include "engines/vulkan/compute/slice.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "engines/vulkan/api/shader_layout.hpp"

namespace vkmr::vulkan {
namespace {

using shader::kGroupSize;

constexpr std::uint64_t kNodeSize = sizeof(Digest);
/// Enough for the edges of any slice, and for some dozens of proofs.
constexpr std::uint64_t kUsualDownloadSize = 256 * kKiB;

/// How many records each lane hashes. A workgroup sorts well if it has records for eight subgroups.
/// With more, or if records are few and long, too few workgroups would be left to fill the device.
std::uint32_t map_rounds(const DeviceInfo& device, std::uint32_t count, std::uint64_t bytes) {
  constexpr std::uint32_t kMany = 1 << 16;
  constexpr std::uint64_t kShort = 256;
  if (count < kMany && bytes > kShort * count) return 1;
  return std::clamp(8 * device.max_subgroup_size / kGroupSize, 2U, shader::kMaxMapRounds);
}

}  // namespace

Slice::Slice(Device& device, const Pipelines& pipelines, const Ring& ring,
             const ReductionShape& shape, std::uint32_t width, std::endian word_order)
    : device_(device),
      pipelines_(pipelines),
      shape_(shape),
      width_(width),
      word_order_(word_order),
      nodes_(device, slice_positions(shape.kind, width) * kNodeSize, Memory::device),
      bindings_(device, pipelines, ring.bytes, ring.tiles, nodes_, ring.sums),
      download_(std::in_place, device, kUsualDownloadSize, Memory::host) {}

std::uint32_t Slice::equal_flag() const {
  return static_cast<std::uint32_t>(slice_positions(shape_.kind, width_) - 1);
}

void Slice::open(std::uint64_t first_leaf) {
  begin_ = end_ = static_cast<std::uint32_t>(first_leaf % width_);
  base_ = first_leaf - begin_;
}

void Slice::clear(const Commands& commands) const {
  commands.buffer().fillBuffer(nodes_.handle(), equal_flag() * kNodeSize, kNodeSize, 0);
}

std::uint32_t Slice::extend(std::uint64_t wanted) {
  const auto count = static_cast<std::uint32_t>(std::min<std::uint64_t>(wanted, width_ - end_));
  end_ += count;
  return count;
}

void Slice::preset_records(const Commands& commands) const {
  // A record with this start and this size lies well inside the smallest slot.
  constexpr std::uint32_t kHarmless = 64;
  commands.buffer().fillBuffer(nodes_.handle(), begin_ * kNodeSize, (end_ - begin_) * kNodeSize,
                               kHarmless);
}

void Slice::map(const Commands& commands, std::uint32_t count, std::uint64_t bytes) const {
  const shader::MapParameters parameters{end_ - count, end_,
                                         map_rounds(device_.info(), count, bytes)};
  pipelines_.dispatch(commands, Shader::map, bindings(), parameters,
                      divide_up(count, parameters.rounds * kGroupSize));
}

void Slice::close(const LevelSink* sink, bool stops_at_leaves) {
  plan_.emplace(shape_, width_, stops_at_leaves ? end_ : begin_, end_);
  next_pass_ = 0;
  requests_.clear();
  requested_bytes_ = 0;
  request(equal_flag(), 1);
  if (sink != nullptr && sink->wants(0)) {
    // Which leaves the sink watches may depend on their values, so every node is copied.
    request(begin_, plan_->used - begin_);
  } else {
    for (const NodeRun& run : plan_->results) request(run.position, run.count);
    for (const NodeRun& run : watched_groups(sink)) request(run.position, run.count);
    for (unsigned level = 1; sink != nullptr && level <= floor_log2(width_); ++level) {
      const auto run = sink->wants(level) ? plan_->source_of(level) : std::nullopt;
      if (run) request(run->position, run->count);
    }
  }
  if (!download_ || download_->size() < requested_bytes_) {
    download_.emplace(device_, requested_bytes_, Memory::host);
  }
}

void Slice::reduce_further(const Commands& commands) {
  if (!has_passes_left()) {
    std::vector<vk::BufferCopy> regions;
    regions.reserve(requests_.size());
    for (const auto& [position, region] : requests_) regions.push_back(region);
    commands.copy(nodes_, *download_, regions);
    ++next_pass_;
    return;
  }
  const ReductionPass& pass = plan_->passes[next_pass_++];
  const shader::ReduceParameters parameters{.source = pass.source.position,
                                            .target = pass.target,
                                            .outputs = pass.outputs(),
                                            .spread = pass.spread,
                                            .fold = pass.fold,
                                            .cluster = shape_.cluster,
                                            .equal_flag = equal_flag()};
  pipelines_.dispatch(commands, reduce_shader(shape_.kind), bindings(), parameters,
                      divide_up(pass.lanes(), kGroupSize));
}

void Slice::collect(CompactRange& tree, LevelSink* sink) {
  download_->refresh();
  if (sink != nullptr && sink->wants(0)) {
    sink->on_level({0, base_ + begin_}, fetch(begin_, end_ - begin_));
  }
  for (unsigned level = 1; sink != nullptr && level <= floor_log2(width_); ++level) {
    if (sink->wants(level)) show_level(tree.scheme(), level, *sink);
  }
  const bool has_equal_siblings = fetch(equal_flag(), 1).front() != Digest{};
  if (has_equal_siblings) tree.note_equal_siblings();
  // A pass keeps no level between its input and its output, so the host works those out.
  for (const NodeRun& group : watched_groups(sink)) {
    std::vector<Digest> nodes = fetch(group.position, group.count);
    CompactRange part(tree.scheme(), base_ + (std::uint64_t{group.index} << group.level));
    part.append_all(group.level, nodes, sink);
    if (has_equal_siblings) tree.note_repeats_in(part);
  }
  for (const NodeRun& run : plan_->results) {
    std::vector<Digest> nodes = fetch(run.position, run.count);
    tree.append_all(run.level, nodes, sink);
  }
}

void Slice::show_level(const Scheme& scheme, unsigned level, LevelSink& sink) const {
  const std::optional<NodeRun> run = plan_->source_of(level);
  if (!run) return;
  std::vector<Digest> nodes = fetch(run->position, run->count);
  for (unsigned below = run->level; below < level; ++below) {
    scheme.hasher().hash_pairs(nodes, nodes.data());
    nodes.resize(nodes.size() / 2);
  }
  sink.on_level({level, (base_ >> level) + (run->index >> (level - run->level))}, nodes);
}

std::vector<NodeRun> Slice::watched_groups(const LevelSink* sink) const {
  std::vector<std::uint32_t> leaves;
  if (sink != nullptr) {
    for (const std::uint64_t leaf : sink->watched(base_ + begin_, base_ + end_)) {
      leaves.push_back(static_cast<std::uint32_t>(leaf - base_));
    }
  }
  // The path of the last leaf shows whether the tree ends in a repeat. Shaders only say that some
  // siblings were equal, not which.
  if (end_ > begin_) leaves.push_back(end_ - 1);
  return plan_->groups_above(leaves);
}

void Slice::request(std::uint32_t position, std::uint32_t count) {
  if (count == 0 || requests_[position].size >= count * kNodeSize) return;
  requests_[position] = vk::BufferCopy{
      .srcOffset = position * kNodeSize, .dstOffset = requested_bytes_, .size = count * kNodeSize};
  requested_bytes_ += count * kNodeSize;
}

std::vector<Digest> Slice::fetch(std::uint32_t position, std::uint32_t count) const {
  if (count == 0) return {};
  const auto& [first, region] = *std::prev(requests_.upper_bound(position));
  std::vector<Digest> nodes(count);
  std::memcpy(nodes.data(), download_->data() + region.dstOffset + (position - first) * kNodeSize,
              count * kNodeSize);
  if (word_order_ == std::endian::little) return nodes;
  // Shaders keep a hash as eight numbers, which this host, like the device, reads as little-endian.
  for (Digest& node : nodes) {
    std::array<std::uint32_t, 8> words{};
    std::memcpy(words.data(), node.data(), kNodeSize);
    for (std::size_t i = 0; i < words.size(); ++i) store_big_endian(words[i], &node[4 * i]);
  }
  return nodes;
}

}  // namespace vkmr::vulkan
