#include "proof/capture.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace vkmr {
namespace {

template <class Sorted>
auto first_from(Sorted& indexes, std::uint64_t index) {
  return std::lower_bound(indexes.begin(), indexes.end(), index);
}

}  // namespace

PathCapture::PathCapture(const CompactRange& start, std::vector<std::uint64_t> indexes)
    : watched_(indexes), selection_(std::move(indexes)) {
  std::sort(watched_.begin(), watched_.end());
  watched_.erase(std::unique(watched_.begin(), watched_.end()), watched_.end());
  if (!watched_.empty()) check_not_resumed("index", watched_.front(), start);
  levels_.resize(tree_height(kMaxLeaves));
  const std::vector<std::uint64_t>* below = &watched_;
  for (Level& level : levels_) {
    for (const std::uint64_t child : *below) {
      if (level.indexes.empty() || level.indexes.back() != child / 2)
        level.indexes.push_back(child / 2);
    }
    level.children.resize(level.indexes.size());
    below = &level.indexes;
  }
}

std::vector<std::uint64_t> PathCapture::watched(std::uint64_t begin, std::uint64_t end) const {
  return {first_from(watched_, begin), first_from(watched_, end)};
}

void PathCapture::on_pairs(NodeId first, std::span<const Digest> nodes) {
  Level& level = levels_[first.level];
  for (auto parent = first_from(level.indexes, first.index / 2);
       parent != level.indexes.end() && 2 * *parent - first.index < nodes.size(); ++parent) {
    const auto left = static_cast<std::size_t>(2 * *parent - first.index);
    level.children[static_cast<std::size_t>(parent - level.indexes.begin())] = {nodes[left],
                                                                                nodes[left + 1]};
  }
}

Digest PathCapture::node(NodeId id) {
  const Level& level = levels_[id.level];
  const auto parent = first_from(level.indexes, id.index / 2);
  if (parent != level.indexes.end() && *parent == id.index / 2) {
    const auto& children = level.children[static_cast<std::size_t>(parent - level.indexes.begin())];
    if (children) return (*children)[id.index % 2];
  }
  throw DeviceError("the device did not return node {} of level {}", id.index, id.level);
}

std::unique_ptr<Capture> capture_for_consistency(const CompactRange& start,
                                                 std::uint64_t old_size) {
  check_consistency_request(start, old_size);
  // The path of the first new leaf has all the subtrees of the old tree.
  return std::make_unique<PathCapture>(
      start, old_size > 0 ? std::vector{old_size} : std::vector<std::uint64_t>());
}

}  // namespace vkmr
