#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include "hash/digest.hpp"
#include "hash/hasher.hpp"
#include "tree/level_sink.hpp"
#include "tree/shape.hpp"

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
  /// Those of the tile itself at height 0, and the top at kTileHeight.
  std::span<Digest> row(unsigned height) {
    return std::span(nodes_).subspan(start_of_row(height), kTileWidth >> height);
  }

  /// Hashes the next row from that one, as far as a tile of `width` nodes has whole pairs there.
  void hash_row(unsigned height, std::size_t width, const Hasher& hasher) {
    hasher.hash_pairs(row(height).first((width >> height) / 2 * 2), row(height + 1).data());
  }

  /// For a node whose TileId::below() is this tile.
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

}  // namespace vkmr
