#include "vulkan/slice.hpp"

#include <array>
#include <cstring>

#include "vulkan/shader_layout.hpp"

namespace vkmr::vulkan {
namespace {

using shader::kGroupSize;

constexpr std::uint64_t kNodeSize = sizeof(Digest);
/// Enough for the edges of any slice, and for some dozens of proofs.
constexpr std::uint64_t kUsualDownloadSize = 256 * kKiB;

/// A workgroup sorts well if it has records for eight subgroups. With more, or with a few long
/// ones, there would be too few workgroups to fill a large device.
std::uint32_t map_rounds(const DeviceInfo& device, std::uint32_t count, std::uint64_t bytes) {
  constexpr std::uint32_t kMany = 1 << 16;
  constexpr std::uint64_t kShort = 256;
  if (count < kMany && bytes > kShort * count) return 1;
  return std::clamp(8 * device.max_subgroup_size / kGroupSize, 2U, shader::kMaxMapRounds);
}

}  // namespace

Slice::Slice(Device& device, const Pipelines& pipelines, const Ring& ring,
             const ReductionShape& shape, std::uint32_t width)
    : device_(device),
      pipelines_(pipelines),
      shape_(shape),
      width_(width),
      nodes_(device, slice_positions(shape.kind, width) * kNodeSize, Memory::device),
      bindings_(device, pipelines, ring.bytes, ring.tiles, nodes_, ring.sums),
      download_(std::in_place, device, kUsualDownloadSize, Memory::host) {}

std::uint32_t Slice::equal_flag() const {
  return static_cast<std::uint32_t>(slice_positions(shape_.kind, width_) - 1);
}

void Slice::open(const Commands& commands, std::uint64_t first_leaf) {
  begin_ = end_ = static_cast<std::uint32_t>(first_leaf % width_);
  base_ = first_leaf - begin_;
  commands.buffer().fillBuffer(nodes_.handle(), equal_flag() * kNodeSize, kNodeSize, 0);
  state_ = State::filling;
}

void Slice::map(const Commands& commands, std::uint32_t count, std::uint64_t bytes) {
  const shader::MapParameters parameters{end_, end_ + count,
                                         map_rounds(device_.info(), count, bytes)};
  pipelines_.dispatch(commands, Shader::map, bindings(), parameters,
                      divide_up(count, parameters.rounds * kGroupSize));
  end_ += count;
}

void Slice::close(const TreeObserver* observer) {
  plan_.emplace(shape_, width_, begin_, end_);
  next_pass_ = 0;
  requests_.clear();
  requested_bytes_ = 0;
  request(equal_flag(), 1);
  if (observer != nullptr && observer->wants_leaves()) {
    // What it watches may depend on the leaves, so it gets everything.
    request(begin_, plan_->used - begin_);
  } else {
    for (const NodeRun& run : plan_->results) request(run.position, run.count);
    for (const NodeRun& run : watched_groups(observer)) request(run.position, run.count);
  }
  if (!download_ || download_->size() < requested_bytes_) {
    download_.emplace(device_, requested_bytes_, Memory::host);
  }
  state_ = State::reducing;
}

void Slice::reduce_further(const Commands& commands) {
  if (!has_passes_left()) {
    std::vector<vk::BufferCopy> regions;
    regions.reserve(requests_.size());
    for (const auto& [position, region] : requests_) regions.push_back(region);
    commands.copy(nodes_, *download_, regions);
    state_ = State::reduced;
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

void Slice::harvest(CompactRange& tree, TreeObserver* observer) {
  download_->refresh();
  if (observer != nullptr && observer->wants_leaves()) {
    observer->on_leaves(base_ + begin_, fetch(begin_, end_ - begin_));
  }
  const bool has_equal_siblings = fetch(equal_flag(), 1).front() != Digest{};
  if (has_equal_siblings) tree.note_equal_siblings();
  // A pass keeps no level between its input and its output, so the host works those out.
  for (const NodeRun& group : watched_groups(observer)) {
    std::vector<Digest> nodes = fetch(group.position, group.count);
    CompactRange part(tree.scheme(), base_ + (std::uint64_t{group.index} << group.level));
    part.append_all(group.level, nodes, observer);
    if (has_equal_siblings) tree.note_repeats_in(part);
  }
  for (const NodeRun& run : plan_->results) {
    std::vector<Digest> nodes = fetch(run.position, run.count);
    tree.append_all(run.level, nodes, observer);
  }
  state_ = State::idle;
}

std::vector<NodeRun> Slice::watched_groups(const TreeObserver* observer) const {
  std::vector<std::uint32_t> leaves;
  if (observer != nullptr) {
    for (const std::uint64_t leaf : observer->watched(base_ + begin_, base_ + end_)) {
      leaves.push_back(static_cast<std::uint32_t>(leaf - base_));
    }
  }
  // Shaders do not say which siblings were equal, and a repeated tail lies above the last leaf.
  if (end_ > begin_) leaves.push_back(end_ - 1);
  return plan_->groups_above(leaves);
}

void Slice::request(std::uint32_t position, std::uint32_t count) {
  requests_[position] = vk::BufferCopy{
      .srcOffset = position * kNodeSize, .dstOffset = requested_bytes_, .size = count * kNodeSize};
  requested_bytes_ += count * kNodeSize;
}

std::vector<Digest> Slice::fetch(std::uint32_t position, std::uint32_t count) const {
  const auto& [first, region] = *std::prev(requests_.upper_bound(position));
  std::vector<Digest> nodes(count);
  std::memcpy(nodes.data(), download_->data() + region.dstOffset + (position - first) * kNodeSize,
              count * kNodeSize);
  // Shaders keep a hash as eight numbers.
  for (Digest& node : nodes) {
    std::array<std::uint32_t, 8> words{};
    std::memcpy(words.data(), node.data(), kNodeSize);
    for (std::size_t i = 0; i < words.size(); ++i) store_big_endian(words[i], &node[4 * i]);
  }
  return nodes;
}

}  // namespace vkmr::vulkan
