#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/mutex.hpp"
#include "hash/digest.hpp"
#include "store/tile.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {

/// Gets neighbouring leaves, and the index of the first.
using LeafTaker = std::function<void(std::uint64_t first, std::span<const Digest>)>;
/// Fills the span with the leaves from `first` on, which is the start of a tile.
using LeafReader = std::function<void(std::uint64_t first, std::span<Digest>)>;

/// Reads `size` leaves on up to `threads`, and gives `take` the first `count` of them in order.
void read_leaves_in_order(std::uint64_t size, unsigned threads, const LeafReader& read,
                          std::uint64_t count, const LeafTaker& take);

/// The tiles of a tree that is kept outside the process. Nothing in them is believed: see
/// CheckedTiles. Safe from several threads.
class TileSource {
 public:
  virtual ~TileSource() = default;

  /// Fills `nodes` with the first nodes of the tile. Throws InputError.
  virtual void read(TileId tile, std::span<Digest> nodes) const = 0;

  /// Throws the error for a tile that does not lead to the root. If no tile is given, the fault is
  /// somewhere on the right edge.
  [[noreturn]] virtual void refuse(std::optional<TileId> tile) const = 0;
};

/// The tiles of a source, each hashed up to a known root before use. Safe from several threads.
class CheckedTiles {
 public:
  /// These take 64 MiB at most, and hold all the tiles above 2^28 leaves.
  static constexpr std::size_t kTilesForProofs = 4096;

  /// Reads the right edge, and checks that it leads to `root`. `source` must outlive this.
  CheckedTiles(const TileSource& source, const Scheme& scheme, std::uint64_t size,
               const Digest& root, std::size_t cached_tiles = kTilesForProofs);

  /// The range of the whole tree. It does not know whether two siblings are equal.
  [[nodiscard]] const CompactRange& range() const { return range_; }

  /// The same for the tree as it was at `size`, which is at most the present one.
  [[nodiscard]] CompactRange range_at(std::uint64_t size) const;

  /// Reads and checks a tile, which must have at least one node.
  [[nodiscard]] std::shared_ptr<const TileNodes> tile(TileId id) const;

  /// This object must outlive the result.
  [[nodiscard]] NodeFinder nodes() const {
    return nodes_of_tiles(std::bind_front(&CheckedTiles::tile, this));
  }

  /// Gives the first `count` leaves in order. They are read and hashed on up to `threads`.
  void for_all_leaves(std::uint64_t count, unsigned threads, const LeafTaker& take) const;

 private:
  struct Cached {
    TileId id;
    std::shared_ptr<const TileNodes> nodes;
  };

  [[nodiscard]] std::shared_ptr<TileNodes> read_and_hash(TileId id) const;
  /// The leaves must reach from the start of a tile to the end of a tile or of the tree.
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

}  // namespace vkmr
