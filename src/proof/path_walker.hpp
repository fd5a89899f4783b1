#pragma once

#include <cstdint>
#include <functional>

#include "proof/proof.hpp"
#include "store/tile.hpp"
#include "tree/compact_range.hpp"

// These functions assemble proofs by walking down from the root. The ragged right edge comes from
// the tree's range, which begins at 0, and the rest from `nodes`. Every pair is hashed and compared
// with its parent, so a wrong node throws DeviceError and never reaches a proof.

namespace vkmr {

/// Gives the proof of the record at an index, which is valid until the next call. It is for one
/// thread, and is fastest on neighbouring records.
using PathFinder = std::function<const InclusionProof&(std::uint64_t index)>;

/// `tree` must have leaves, and must outlive the result.
PathFinder paths_through(const CompactRange& tree, NodeFinder nodes);

/// `nodes` must have the path of leaf `old_size`, if `tree` has that leaf.
ConsistencyProof prove_consistency(const CompactRange& tree, NodeFinder nodes,
                                   std::uint64_t old_size);

}  // namespace vkmr
