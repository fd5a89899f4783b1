#include "proof/stored_proofs.hpp"

namespace vkmr {

StoredProofs::StoredProofs(const CheckedTiles& tiles, const SoughtLeaves& sought,
                           const std::function<void(const LeafTaker&)>& scan)
    : tiles_(tiles) {
  constexpr std::size_t kMemoryOfMatches = 16 * kMiB;
  LeafMatches& matches = matches_.emplace(sought, kMemoryOfMatches);
  scan([&](std::uint64_t first, std::span<const Digest> leaves) {
    for (const LeafMatches::Match& match : matches.find(first, leaves)) matches.add(match);
  });
}

std::uint64_t StoredProofs::count(const CompactRange& tree) {
  const MutexLock lock(mutex_);
  if (matches_) return matches_->finish(tree.end());
  if (!indexes_) return tree.end();
  if (!indexes_->empty())
    check_in_tree(*std::max_element(indexes_->begin(), indexes_->end()), tree);
  return indexes_->size();
}

ProofCursor StoredProofs::cursor(const CompactRange& tree) {
  const auto nodes = std::make_shared<CheckedNodes>(tiles_);
  const MutexLock lock(mutex_);
  return [this, nodes, is_search = matches_.has_value(), walker = PathWalker(tree, *nodes)](
             std::uint64_t position) mutable -> const InclusionProof& {
    if (is_search) return prove_match(position, walker);
    return walker.prove(indexes_ ? (*indexes_)[static_cast<std::size_t>(position)] : position);
  };
}

const InclusionProof& StoredProofs::prove_match(std::uint64_t position, PathWalker& walker) {
  MutexLock lock(mutex_);
  const LeafMatches::Match match = matches_->at(position);
  const Digest leaf = matches_->leaf_of(match);
  lock.unlock();
  const InclusionProof& proof = walker.prove(match.index);
  if (proof.leaf != leaf) throw InputError("the tree changed while it was read");
  return proof;
}

}  // namespace vkmr
