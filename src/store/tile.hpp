#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>

#include "hash/hasher.hpp"
#include "tree/level_sink.hpp"

namespace vkmr {

inline constexpr unsigned kTileHeight = 8;
/// A tile is up to this many neighbours on a kept level, from a multiple of it on.
inline constexpr std::size_t kTileWidth = std::size_t{1} << kTileHeight;
/// The leaves, and every eighth level above them.
inline constexpr LevelSet kKeptLevels{0x0101010101010101};
inline constexpr std::size_t kMostTileLevels = kKeptLevels.size() / kTileHeight;

struct TileId {
  /// A multiple of kTileHeight.
  unsigned level = 0;
  std::uint64_t index = 0;

  /// The tile that has the node, or from which it is hashed.
  static constexpr TileId below(NodeId node) {
    const unsigned above = node.level % kTileHeight;
    return {node.level - above, node.index >> (kTileHeight - above)};
  }

  /// The node above all of a full tile.
  [[nodiscard]] constexpr NodeId top() const { return {level + kTileHeight, index}; }

  /// How many nodes it has in a tree of `size` leaves, which must reach it.
  [[nodiscard]] constexpr std::size_t width_at(std::uint64_t size) const {
    return static_cast<std::size_t>(
        std::min<std::uint64_t>((size >> level) - index * kTileWidth, kTileWidth));
  }

  bool operator==(const TileId&) const = default;
};

/// A tile with the eight levels above it.
class TileNodes {
 public:
  /// The nodes at one height: the tile's own at 0, and its top at kTileHeight.
  std::span<Digest> row(unsigned height) {
    return std::span(nodes_).subspan(start_of_row(height), kTileWidth >> height);
  }

  /// Hashes the next row from that one, as far as a tile of `width` nodes has whole pairs there.
  void hash_row(unsigned height, std::size_t width, const Hasher& hasher) {
    hasher.hash_pairs(row(height).first((width >> height) / 2 * 2), row(height + 1).data());
  }

  /// The node must be one whose TileId::below() is this tile.
  [[nodiscard]] const Digest& node(NodeId id) const {
    const unsigned height = id.level % kTileHeight;
    return nodes_[start_of_row(height) +
                  static_cast<std::size_t>(id.index % (kTileWidth >> height))];
  }

 private:
  static constexpr std::size_t start_of_row(unsigned height) {
    return 2 * (kTileWidth - (kTileWidth >> height));
  }

  std::array<Digest, 2 * kTileWidth> nodes_{};
};

/// Gives the hash of a perfect subtree, from wherever it was kept. It is for one thread.
using NodeFinder = std::function<Digest(NodeId)>;

/// Takes nodes from the tiles that `load` gives, and remembers the last tile of each kept level. A
/// walk through all leaves in order thus loads each tile once.
inline NodeFinder nodes_of_tiles(std::function<std::shared_ptr<const TileNodes>(TileId)> load) {
  using LastTiles =
      std::array<std::pair<TileId, std::shared_ptr<const TileNodes>>, kMostTileLevels>;
  return [load = std::move(load), last = LastTiles()](NodeId id) mutable {
    auto& tile = last[id.level / kTileHeight];
    if (!tile.second || tile.first != TileId::below(id))
      tile = {TileId::below(id), load(TileId::below(id))};
    return tile.second->node(id);
  };
}

}  // namespace vkmr
