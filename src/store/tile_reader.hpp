#pragma once

#include <array>
#include <optional>
#include <vector>

#include <memory>
#include "store/node_store.hpp"
#include "store/tiled_tree.hpp"

namespace vkmr {

/// The nodes of a TiledTree, for one thread, while no engine is at work on it.
///
/// The seven levels above a tile are hashed from it when one of their nodes is asked for, so a walk
/// through all leaves in order hashes each node once.
class TileReader final : public NodeStore {
 public:
  explicit TileReader(TiledTree& tree) : tree_(tree) {}

  /// A node that was never completed has no particular value.
  Digest node(NodeId id) override;

 private:
  /// The tile last asked for on one kept level.
  struct CachedTile {
    std::optional<TileId> tile;
    std::uint64_t revision = 0;
    /// Null until it is first used.
    std::unique_ptr<TileNodes> nodes;
  };

  void load(TileId tile, CachedTile& cache);

  TiledTree& tree_;
  std::array<CachedTile, kMostTileLevels> cached_;
};

}  // namespace vkmr
