#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "base/mutex.hpp"
#include "hash/digest.hpp"
#include "store/leaf_scan.hpp"
#include "store/node_store.hpp"
#include "store/tile.hpp"
#include "store/tile_source.hpp"
#include "tree/compact_range.hpp"
#include "tree/scheme.hpp"
#include "tree/shape.hpp"

namespace vkmr {

/// The tiles of a source, each hashed up to a known root before it is used. Safe from several
/// threads.
class CheckedTiles {
 public:
  /// 64 MiB at most, which is all upper tiles of 2^28 leaves.
  static constexpr std::size_t kTilesForProofs = 4096;

  /// Reads the right edge, and holds it to the root. `source` must outlive this.
  CheckedTiles(const TileSource& source, const Scheme& scheme, std::uint64_t size,
               const Digest& root, std::size_t cached_tiles = kTilesForProofs);

  /// It does not know whether it is mutated.
  [[nodiscard]] const CompactRange& range() const { return range_; }

  /// The same for the tree as it was at `size`, which is at most the present one.
  [[nodiscard]] CompactRange range_at(std::uint64_t size) const;

  /// The tile must have nodes.
  [[nodiscard]] std::shared_ptr<const TileNodes> tile(TileId id) const;

  /// Gives the first `count` leaves in order. They are read and hashed on up to `threads`.
  void for_all_leaves(std::uint64_t count, unsigned threads, const LeafTaker& take) const;

 private:
  struct Cached {
    TileId id;
    std::shared_ptr<const TileNodes> nodes;
  };

  [[nodiscard]] std::shared_ptr<TileNodes> read_and_hash(TileId id) const;
  /// From the start of a tile to the end of one, or of the tree.
  void read_leaves(std::uint64_t first, std::span<Digest> leaves) const;
  void check_top(TileId id, const Digest& top) const;

  const TileSource& source_;
  std::uint64_t size_;
  CompactRange range_;
  std::size_t cached_tiles_;
  /// The tile on each kept level that is not full, if any.
  std::array<std::shared_ptr<const TileNodes>, kMostTileLevels> edge_;

  mutable Mutex mutex_;
  /// Full tiles above the leaves, which many paths share. Each has one possible place.
  mutable std::vector<Cached> cache_ VKMR_GUARDED_BY(mutex_);
};

/// The nodes of CheckedTiles, for one thread.
class CheckedNodes final : public NodeStore {
 public:
  explicit CheckedNodes(const CheckedTiles& tiles) : tiles_(tiles) {}

  Digest node(NodeId id) override;

 private:
  const CheckedTiles& tiles_;
  /// The last tile used on each kept level.
  std::array<std::pair<TileId, std::shared_ptr<const TileNodes>>, kMostTileLevels> last_;
};

}  // namespace vkmr
