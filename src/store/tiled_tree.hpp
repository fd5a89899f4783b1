#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include "base/mutex.hpp"
#include "store/spool.hpp"
#include "store/tile.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {

/// Enough for 2^22 leaves.
inline constexpr std::size_t kTiledTreeMemory = 128 * kMiB;

/// Keeps the leaves after `start` and every eighth level above them, at about 32 bytes a leaf. What
/// exceeds `memory_limit` goes to temporary files. The tree may go on growing between two proofs.
class TiledTree final : public LevelSink {
 public:
  explicit TiledTree(const CompactRange& start, std::size_t memory_limit = kTiledTreeMemory);

  void on_level(NodeId first, std::span<const Digest> nodes) override;

  [[nodiscard]] const CompactRange& start() const { return start_; }
  /// Changes whenever a tile may have.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  /// Safe from several threads.
  void read_tile(TileId tile, std::span<Digest> nodes);

 private:
  struct KeptLevel {
    Spool<Digest> nodes;
    /// The index of the node at the start of the spool, which is that of a tile.
    std::uint64_t first;
  };

  CompactRange start_;
  std::atomic<std::uint64_t> revision_ = 0;
  Mutex mutex_;
  std::vector<KeptLevel> kept_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr
