#include "store/tile_reader.hpp"

namespace vkmr {
namespace {

constexpr unsigned kTileHeight = TiledTree::kTileHeight;
constexpr std::size_t kTileWidth = TiledTree::kTileWidth;

}  // namespace

Digest TileReader::node(NodeId id) {
  const unsigned above = id.level % kTileHeight;
  const std::size_t width = kTileWidth >> above;
  const std::uint64_t tile = id.index >> (kTileHeight - above);
  CachedTile& cache = cached_[id.level / kTileHeight];
  if (cache.tile != tile || cache.revision != tree_.revision()) load(id.level - above, tile, cache);
  return cache.nodes[2 * (kTileWidth - width) + static_cast<std::size_t>(id.index - tile * width)];
}

void TileReader::load(unsigned level, std::uint64_t tile, CachedTile& cache) {
  cache.tile.reset();
  cache.nodes.resize(2 * kTileWidth);
  tree_.read_tile(level, tile, std::span(cache.nodes).first<kTileWidth>());
  for (std::span<Digest> nodes(cache.nodes.data(), kTileWidth); nodes.size() > 1; ++level) {
    // Of the nodes before the first new leaf, paths need only the subtrees of the start.
    for (const Subtree& subtree : tree_.start().subtrees()) {
      if (subtree.level == level && subtree.index / nodes.size() == tile) {
        nodes[static_cast<std::size_t>(subtree.index % nodes.size())] = subtree.digest;
      }
    }
    const std::span<Digest> parents{nodes.data() + nodes.size(), nodes.size() / 2};
    tree_.start().scheme().hasher().hash_pairs(nodes, parents.data());
    nodes = parents;
  }
  cache.tile = tile;
  cache.revision = tree_.revision();
}

}  // namespace vkmr
