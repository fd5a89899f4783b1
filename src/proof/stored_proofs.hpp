#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>
#include "base/mutex.hpp"
#include "proof/leaf_matches.hpp"
#include "proof/path_walker.hpp"
#include "proof/proof.hpp"
#include "proof/prover.hpp"
#include "store/checked_tiles.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {

/// Proofs from the tiles of a tree, as it is or as it was at an earlier size. The tiles must
/// outlive this.
class StoredProofs final : public ProofList {
 public:
  /// Of every leaf.
  explicit StoredProofs(const CheckedTiles& tiles) : tiles_(tiles) {}
  /// In the order given.
  StoredProofs(const CheckedTiles& tiles, std::vector<std::uint64_t> indexes)
      : tiles_(tiles), indexes_(std::move(indexes)) {}
  /// `scan` must give all leaves in order.
  StoredProofs(const CheckedTiles& tiles, const SoughtLeaves& sought,
               const std::function<void(const LeafTaker&)>& scan);

  std::uint64_t count(const CompactRange& tree) override;
  ProofCursor cursor(const CompactRange& tree) override;

 private:
  const InclusionProof& prove_match(std::uint64_t position, PathWalker& walker);

  const CheckedTiles& tiles_;
  std::optional<std::vector<std::uint64_t>> indexes_;
  Mutex mutex_;
  std::optional<LeafMatches> matches_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace vkmr
