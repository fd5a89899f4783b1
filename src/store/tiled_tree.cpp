#include "store/tiled_tree.hpp"

namespace vkmr {

TiledTree::TiledTree(const CompactRange& start, std::size_t memory_limit)
    : LevelSink(kKeptLevels), start_(start) {
  for (unsigned level = 0; level < kKeptLevels.size(); level += kTileHeight) {
    kept_.push_back({Spool<Digest>(static_cast<std::size_t>(std::uint64_t{memory_limit} >> level)),
                     (start.end() >> level) / kTileWidth * kTileWidth});
  }
}

void TiledTree::on_level(NodeId first, std::span<const Digest> nodes) {
  const MutexLock lock(writing_);
  KeptLevel& kept = kept_[first.level / kTileHeight];
  kept.nodes.write(first.index - kept.first, nodes);
  kept.cached_tile.reset();
}

Digest TiledTree::node(NodeId id) {
  const unsigned above = id.level % kTileHeight;
  const std::size_t width = kTileWidth >> above;
  const std::uint64_t tile = id.index >> (kTileHeight - above);
  KeptLevel& kept = kept_[id.level / kTileHeight];
  if (kept.cached_tile != tile) load_tile(id.level - above, tile);
  return kept.cache[2 * (kTileWidth - width) + static_cast<std::size_t>(id.index - tile * width)];
}

void TiledTree::load_tile(unsigned level, std::uint64_t tile) {
  KeptLevel& kept = kept_[level / kTileHeight];
  kept.cached_tile.reset();
  kept.cache.resize(2 * kTileWidth);
  std::span<Digest> nodes = std::span(kept.cache).first(kTileWidth);
  kept.nodes.read(tile * kTileWidth - kept.first, nodes);
  for (; nodes.size() > 1; ++level) {
    // Of the nodes before the first new leaf, paths need only the subtrees of the start.
    for (const Subtree& subtree : start_.subtrees()) {
      if (subtree.level == level && subtree.index / nodes.size() == tile) {
        nodes[static_cast<std::size_t>(subtree.index % nodes.size())] = subtree.digest;
      }
    }
    const std::span<Digest> parents{nodes.data() + nodes.size(), nodes.size() / 2};
    start_.scheme().hasher().hash_pairs(nodes, parents.data());
    nodes = parents;
  }
  kept.cached_tile = tile;
}

}  // namespace vkmr
