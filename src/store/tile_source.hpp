#pragma once

#include <optional>
#include <span>
#include "hash/digest.hpp"
#include "store/tile.hpp"

namespace vkmr {

/// The tiles of a tree that is kept outside the process. Nothing in them is believed: see
/// CheckedTiles. Safe from several threads.
class TileSource {
 public:
  virtual ~TileSource() = default;

  /// Fills `nodes` with the first of the tile's. Throws InputError.
  virtual void read(TileId tile, std::span<Digest> nodes) const = 0;

  /// Throws, to say that a tile does not lead to the root. Without one, it is a tile at the right
  /// edge.
  [[noreturn]] virtual void refuse(std::optional<TileId> tile) const = 0;
};

}  // namespace vkmr
