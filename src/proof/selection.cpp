#include "proof/selection.hpp"

#include <algorithm>

#include "proof/prover.hpp"

namespace vkmr {

void Selection::search(std::uint64_t first, std::span<const Digest> leaves) {
  for (const LeafMatches::Match& match : matches_->find(first, leaves)) matches_->add(match);
}

std::uint64_t Selection::count(std::uint64_t size) {
  if (matches_) return matches_->finish(size - first_);
  if (!indexes_) return size - first_;
  if (!indexes_->empty())
    check_in_tree(*std::max_element(indexes_->begin(), indexes_->end()), size);
  return indexes_->size();
}

Selection::Entry Selection::at(std::uint64_t position) {
  if (indexes_) return {(*indexes_)[static_cast<std::size_t>(position)]};
  if (!matches_) return {first_ + position};
  const MutexLock lock(mutex_);
  const LeafMatches::Match match = matches_->at(position);
  return {match.index, matches_->leaf_of(match)};
}

}  // namespace vkmr
