#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/mutex.hpp"
#include "store/node_store.hpp"
#include "store/spool.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {

/// Enough for 2^22 leaves.
inline constexpr std::size_t kTiledTreeMemory = 128 * kMiB;

/// Keeps the leaves after `start` and every eighth level above them, at about 32 bytes a leaf. What
/// exceeds `memory_limit` goes to temporary files. The tree may go on growing between two proofs.
///
/// A tile is 256 neighbours on a kept level. The seven levels above are hashed from it when one of
/// their nodes is asked for, so a walk through all leaves in order hashes each node once.
class TiledTree final : public LevelSink, public NodeStore {
 public:
  static constexpr unsigned kTileHeight = 8;
  static constexpr LevelSet kKeptLevels{0x0101010101010101};

  explicit TiledTree(const CompactRange& start, std::size_t memory_limit = kTiledTreeMemory);

  void on_level(NodeId first, std::span<const Digest> nodes) override;
  /// Not while an engine is at work. A node that was never completed has no particular value.
  Digest node(NodeId id) override;

 private:
  static constexpr std::size_t kTileWidth = std::size_t{1} << kTileHeight;

  struct KeptLevel {
    Spool<Digest> nodes;
    /// The index of the node at the start of the spool, which is that of a tile.
    std::uint64_t first;
    /// The tile last asked for, and then each level above it.
    std::optional<std::uint64_t> cached_tile;
    std::vector<Digest> cache;
  };

  void load_tile(unsigned level, std::uint64_t tile);

  CompactRange start_;
  Mutex writing_;
  std::vector<KeptLevel> kept_;
};

}  // namespace vkmr
