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
  const MutexLock lock(mutex_);
  KeptLevel& kept = kept_[first.level / kTileHeight];
  kept.nodes.write(first.index - kept.first, nodes);
  ++revision_;
}

void TiledTree::read_tile(TileId tile, std::span<Digest> nodes) {
  const MutexLock lock(mutex_);
  KeptLevel& kept = kept_[tile.level / kTileHeight];
  kept.nodes.read(tile.index * kTileWidth - kept.first, nodes);
}

}  // namespace vkmr
