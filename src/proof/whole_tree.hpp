#pragma once

#include <memory>
#include <span>
#include <vector>

#include "proof/prover.hpp"

namespace vkmr {

/// Selects every leaf after `start`, in order. It keeps those leaves and every eighth level above
/// them, at about 32 bytes a leaf, and hashes the levels between them again for the proofs.
class WholeTree final : public Capture {
 public:
  /// What exceeds `memory_limit` goes to temporary files. The default holds 2^22 leaves.
  explicit WholeTree(const CompactRange& start, std::size_t memory_limit = 128 * kMiB);

  void on_level(NodeId first, std::span<const Digest> nodes) override;
  /// The tree may go on growing, but the result is only valid until it does.
  NodeFinder nodes() override;

 private:
  /// The spools begin with the tile in which `start_` ends.
  [[nodiscard]] std::uint64_t place_of(NodeId node) const;
  std::shared_ptr<const TileNodes> hash_tile(TileId tile);

  CompactRange start_;
  Mutex mutex_;
  std::vector<Spool<Digest>> kept_levels_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr
