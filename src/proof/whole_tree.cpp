#include "proof/whole_tree.hpp"

namespace vkmr {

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
