#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "proof/prover.hpp"

namespace vkmr {

/// Keeps the pairs above some leaves and nothing else, in O(leaves x log n) memory.
class PathCapture : public Capture {
 public:
  /// Selects these indexes, in the order given. Throws InputError for one inside `start`.
  PathCapture(const CompactRange& start, std::vector<std::uint64_t> indexes);

  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t begin,
                                                   std::uint64_t end) const override;
  void on_pairs(NodeId first, std::span<const Digest> nodes) override;
  NodeFinder nodes() override;

 protected:
  using Pair = std::array<Digest, 2>;
  struct Level {
    /// The indexes of the parents. Paths that meet share the pairs from there up.
    SortedSpool parents;
    /// Each is set by the one thread that has computed it.
    Spool<std::optional<Pair>> children;
  };

  PathCapture(LevelSet levels, Selection selection, std::size_t memory_per_level);
  /// Makes room for the pairs above a leaf. The leaves must come in ascending order.
  void add_path(std::uint64_t index);

  /// By the level of the children. They need no lock if no path is added and nothing spills.
  mutable std::vector<Level> levels_;
};

/// Selects every leaf after `start` that is sought, and keeps the pairs above it.
class RecordSearch final : public PathCapture {
 public:
  /// If the proofs ascend, what exceeds `memory_per_level` goes to temporary files. The default
  /// holds about 56,000 pairs. In any other order those files would be too slow to read.
  RecordSearch(const CompactRange& start, const SoughtLeaves& sought,
               std::size_t memory_per_level = 4 * kMiB);

  void on_level(NodeId first, std::span<const Digest> leaves) override;
  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t begin,
                                                   std::uint64_t end) const override;
  void on_pairs(NodeId first, std::span<const Digest> nodes) override;
  NodeFinder nodes() override;

 private:
  bool may_spill_;
  std::uint64_t next_leaf_;
  /// Guards the levels.
  mutable Mutex mutex_;
};

/// Keeps what proves that the finished tree begins with the tree of `old_size` leaves.
/// Throws InputError if the scheme has no such proofs, or `start` goes past `old_size`.
std::unique_ptr<Capture> capture_for_consistency(const CompactRange& start, std::uint64_t old_size);

/// Selects every leaf after `start`, in order. It keeps those leaves and every eighth level above
/// them, at about 32 bytes a leaf, and hashes the levels between them again for the proofs.
class WholeTree final : public Capture {
 public:
  /// What exceeds `memory_limit` goes to temporary files. The default holds 2^22 leaves.
  explicit WholeTree(const CompactRange& start, std::size_t memory_limit = 128 * kMiB);

  void on_level(NodeId first, std::span<const Digest> nodes) override;
  /// The tree may go on growing, but the result is only valid until it does.
  NodeFinder nodes() override;
  /// Shows the sink the kept levels, as the runs up to `size` leaves have shown them.
  void show_to(LevelSink& sink, std::uint64_t size);

 private:
  /// The spools begin with the tile in which `start_` ends.
  [[nodiscard]] std::uint64_t place_of(NodeId node) const;
  std::shared_ptr<const TileNodes> hash_tile(TileId tile);

  CompactRange start_;
  Mutex mutex_;
  std::vector<Spool<Digest>> kept_levels_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr
