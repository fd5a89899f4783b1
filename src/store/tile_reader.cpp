#include "store/tile_reader.hpp"

namespace vkmr {

Digest TileReader::node(NodeId id) {
  const TileId tile = TileId::below(id);
  CachedTile& cache = cached_[id.level / kTileHeight];
  if (cache.tile != tile || cache.revision != tree_.revision()) load(tile, cache);
  return cache.nodes->node(id);
}

void TileReader::load(TileId tile, CachedTile& cache) {
  cache.tile.reset();
  if (!cache.nodes) cache.nodes = std::make_unique<TileNodes>();
  tree_.read_tile(tile, cache.nodes->row(0));
  for (unsigned height = 0; height < kTileHeight; ++height) {
    const std::span<Digest> row = cache.nodes->row(height);
    // Of the nodes before the first new leaf, paths need only the subtrees of the start.
    for (const Subtree& subtree : tree_.start().subtrees()) {
      if (subtree.level == tile.level + height && subtree.index / row.size() == tile.index) {
        row[static_cast<std::size_t>(subtree.index % row.size())] = subtree.digest;
      }
    }
    cache.nodes->hash_row(height, kTileWidth, tree_.start().scheme().hasher());
  }
  cache.tile = tile;
  cache.revision = tree_.revision();
}

}  // namespace vkmr
