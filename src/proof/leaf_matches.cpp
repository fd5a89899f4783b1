#include "proof/leaf_matches.hpp"

#include "tree/shape.hpp"

namespace vkmr {
namespace {

std::vector<std::size_t> add_all(LeafSet& set, const std::vector<Digest>& leaves) {
  std::vector<std::size_t> numbers;
  numbers.reserve(leaves.size());
  for (const Digest& leaf : leaves) numbers.push_back(set.add(leaf));
  return numbers;
}

}  // namespace

LeafMatches::LeafMatches(const SoughtLeaves& sought, std::size_t memory_limit)
    : leaves_(sought.leaves.size() + sought.alternatives.size()),
      sought_(add_all(leaves_, sought.leaves)),
      first_alternative_(leaves_.size()),
      alternatives_(add_all(leaves_, sought.alternatives)),
      proofs_ascend_(sought.proofs_ascend()),
      first_seen_(leaves_.size(), kMaxLeaves),
      indexes_(memory_limit / 2),
      numbers_(memory_limit / 2) {}

std::vector<std::uint64_t> LeafMatches::search(std::uint64_t first,
                                               std::span<const Digest> leaves) {
  std::vector<std::uint64_t> found;
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    const std::optional<std::size_t> number = leaves_.find(leaves[i]);
    if (!number) continue;
    first_seen_[*number] = std::min(first_seen_[*number], first + i);
    if (*number >= first_alternative_) continue;
    numbers_.set(indexes_.size(), *number);
    indexes_.push_back(first + i);
    found.push_back(first + i);
  }
  return found;
}

void LeafMatches::forget_from(std::uint64_t index) {
  std::replace_if(
      first_seen_.begin(), first_seen_.end(), [&](std::uint64_t seen) { return seen >= index; },
      kMaxLeaves);
  indexes_.erase_from(index);
}

std::uint64_t LeafMatches::finish(std::uint64_t records) {
  check_all_found(records);
  if (proofs_ascend_) return indexes_.size();
  std::vector<std::vector<std::uint64_t>> repeats(leaves_.size());
  for (std::uint64_t at = 0; at < indexes_.size(); ++at) {
    const std::size_t number = numbers_.at(at);
    if (indexes_.at(at) != first_seen_[number]) repeats[number].push_back(indexes_.at(at));
  }
  reordered_.clear();
  for (const std::size_t number : sought_) {
    reordered_.emplace_back(first_seen_[number], number);
    for (const std::uint64_t index : repeats[number]) reordered_.emplace_back(index, number);
  }
  return reordered_.size();
}

std::pair<std::uint64_t, Digest> LeafMatches::at(std::uint64_t position) {
  const MutexLock lock(reading_mutex_);
  const auto [index, number] = proofs_ascend_
                                   ? std::pair(indexes_.at(position), numbers_.at(position))
                                   : reordered_[static_cast<std::size_t>(position)];
  return {index, leaves_[number]};
}

void LeafMatches::check_all_found(std::uint64_t records) const {
  std::vector<std::size_t> absent;
  for (std::size_t i = 0; i < sought_.size(); ++i) {
    if (first_seen_[sought_[i]] == kMaxLeaves) absent.push_back(i);
  }
  if (absent.empty()) return;
  std::vector<std::size_t> seen;
  for (std::size_t i = 0; i < alternatives_.size(); ++i) {
    if (first_seen_[alternatives_[i]] != kMaxLeaves) seen.push_back(i);
  }
  throw AbsentRecordError(records, std::move(absent), std::move(seen));
}

}  // namespace vkmr
