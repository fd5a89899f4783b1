#include "proof/capture.hpp"

#include <algorithm>
#include <utility>

namespace vkmr {

PathCapture::PathCapture(LevelSet levels, Selection selection, std::size_t memory_per_level)
    : Capture(levels, std::move(selection)) {
  const std::size_t for_indexes = memory_per_level / 9;
  while (levels_.size() < tree_height(kMaxLeaves))
    levels_.push_back({SortedSpool(for_indexes), Spool<std::optional<Pair>>(8 * for_indexes)});
}

PathCapture::PathCapture(const CompactRange& start, std::vector<std::uint64_t> indexes)
    : PathCapture({}, Selection(indexes), SIZE_MAX) {
  std::sort(indexes.begin(), indexes.end());
  if (!indexes.empty()) check_not_resumed("index", indexes.front(), start);
  for (const std::uint64_t index : indexes) add_path(index);
}

void PathCapture::add_path(std::uint64_t index) {
  for (auto& [parents, children] : levels_) {
    index /= 2;
    if (parents.size() > 0 && parents.at(parents.size() - 1) == index) return;
    children.set(parents.size(), std::nullopt);
    parents.push_back(index);
  }
}

std::vector<std::uint64_t> PathCapture::watched(std::uint64_t begin, std::uint64_t end) const {
  // Two sibling leaves have the same pairs above them, so either one can stand for both.
  SortedSpool& parents = levels_.front().parents;
  std::vector<std::uint64_t> leaves;
  for (std::uint64_t at = parents.find(begin / 2); at < parents.size(); ++at) {
    const std::uint64_t leaf = std::max(2 * parents.at(at), begin);
    if (leaf >= end) break;
    leaves.push_back(leaf);
  }
  return leaves;
}

void PathCapture::on_pairs(NodeId first, std::span<const Digest> nodes) {
  auto& [parents, children] = levels_[first.level];
  for (std::uint64_t at = parents.find(first.index / 2); at < parents.size(); ++at) {
    if (2 * parents.at(at) - first.index >= nodes.size()) return;
    const auto left = static_cast<std::size_t>(2 * parents.at(at) - first.index);
    children.set(at, Pair{nodes[left], nodes[left + 1]});
  }
}

NodeFinder PathCapture::nodes() {
  // A walk asks for both children of a parent in turn, so the last pair is remembered.
  return [this, last = NodeId(), pair = std::optional<Pair>()](NodeId id) mutable {
    if (!pair || last.level != id.level || last.index / 2 != id.index / 2) {
      auto& [parents, children] = levels_[id.level];
      const std::uint64_t at = parents.find(id.index / 2);
      const bool is_kept = at < parents.size() && parents.at(at) == id.index / 2;
      pair = is_kept ? children.at(at) : std::nullopt;
      last = id;
    }
    if (pair) return (*pair)[id.index % 2];
    throw DeviceError("the device did not return node {} of level {}", id.index, id.level);
  };
}

RecordSearch::RecordSearch(const CompactRange& start, const SoughtLeaves& sought,
                           std::size_t memory_per_level)
    : PathCapture(kOnlyLeaves, Selection(sought, memory_per_level, start.end()),
                  sought.proofs_ascend() ? memory_per_level : SIZE_MAX),
      may_spill_(sought.proofs_ascend()),
      next_leaf_(start.end()) {}

void RecordSearch::on_level(NodeId first, std::span<const Digest> leaves) {
  LeafMatches& matches = *selection().matches();
  // Leaves that come a second time overrule what a failed device showed.
  if (first.index < std::exchange(next_leaf_, first.index + leaves.size())) {
    matches.forget_from(first.index);
    const MutexLock lock(mutex_);
    std::uint64_t index = first.index;
    for (Level& level : levels_)
      level.parents.erase_from(index = divide_up<std::uint64_t>(index, 2));
  }
  const std::vector<std::uint64_t> found = matches.search(first.index, leaves);
  const MutexLock lock(mutex_);
  for (const std::uint64_t index : found) add_path(index);
}

std::vector<std::uint64_t> RecordSearch::watched(std::uint64_t begin, std::uint64_t end) const {
  const MutexLock lock(mutex_);
  return PathCapture::watched(begin, end);
}

void RecordSearch::on_pairs(NodeId first, std::span<const Digest> nodes) {
  const MutexLock lock(mutex_);
  PathCapture::on_pairs(first, nodes);
}

NodeFinder RecordSearch::nodes() {
  if (!may_spill_) return PathCapture::nodes();
  return [this, node = PathCapture::nodes()](NodeId id) {
    const MutexLock lock(mutex_);
    return node(id);
  };
}

std::unique_ptr<Capture> capture_for_consistency(const CompactRange& start,
                                                 std::uint64_t old_size) {
  check_consistency_request(start, old_size);
  // The path of the first new leaf has all the subtrees of the old tree.
  return std::make_unique<PathCapture>(
      start, old_size > 0 ? std::vector{old_size} : std::vector<std::uint64_t>());
}

WholeTree::WholeTree(const CompactRange& start, std::size_t memory_limit)
    : Capture(kKeptLevels, Selection(start.end())), start_(start) {
  for (unsigned level = 0; level < kKeptLevels.size(); level += kTileHeight)
    kept_levels_.emplace_back(static_cast<std::size_t>(std::uint64_t{memory_limit} >> level));
}

std::uint64_t WholeTree::place_of(NodeId node) const {
  return node.index - (start_.end() >> node.level) / kTileWidth * kTileWidth;
}

void WholeTree::on_level(NodeId first, std::span<const Digest> nodes) {
  const MutexLock lock(mutex_);
  kept_levels_[first.level / kTileHeight].write(place_of(first), nodes);
}

NodeFinder WholeTree::nodes() {
  return nodes_of_tiles(std::bind_front(&WholeTree::hash_tile, this));
}

void WholeTree::show_to(LevelSink& sink, std::uint64_t size) {
  const MutexLock lock(mutex_);
  for (unsigned level = 0; level < kKeptLevels.size(); level += kTileHeight) {
    for (NodeId node{level, start_.end() >> level}; node.index < size >> level;) {
      const std::span<const Digest> nodes = kept_levels_[level / kTileHeight].view(
          place_of(node),
          static_cast<std::size_t>(std::min<std::uint64_t>((size >> level) - node.index, kMiB)));
      sink.on_level(node, nodes);
      node.index += nodes.size();
    }
  }
}

std::shared_ptr<const TileNodes> WholeTree::hash_tile(TileId tile) {
  auto nodes = std::make_shared<TileNodes>();
  MutexLock lock(mutex_);
  kept_levels_[tile.level / kTileHeight].read(place_of({tile.level, tile.index * kTileWidth}),
                                              nodes->row(0));
  lock.unlock();
  for (unsigned height = 0; height < kTileHeight; ++height) {
    const std::span<Digest> row = nodes->row(height);
    // Of the nodes before the first new leaf, paths need only the subtrees of the start.
    for (const Subtree& subtree : start_.subtrees()) {
      if (subtree.level == tile.level + height && subtree.index / row.size() == tile.index)
        row[static_cast<std::size_t>(subtree.index % row.size())] = subtree.digest;
    }
    nodes->hash_row(height, kTileWidth, start_.scheme().hasher());
  }
  return nodes;
}

}  // namespace vkmr
