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
      alternatives_(add_all(leaves_, sought.alternatives)),
      is_sought_(leaves_.size()),
      by_index_(sought.by_index || sought_.size() == 1),
      first_seen_(leaves_.size(), kMaxLeaves),
      matches_(memory_limit) {
  for (const std::size_t number : sought_) is_sought_[number] = true;
}

std::vector<LeafMatches::Match> LeafMatches::find(std::uint64_t first,
                                                  std::span<const Digest> leaves) const {
  std::vector<Match> found;
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    if (const auto number = leaves_.find(leaves[i])) found.push_back({first + i, *number});
  }
  return found;
}

bool LeafMatches::add(const Match& match) {
  const auto number = static_cast<std::size_t>(match.number);
  first_seen_[number] = std::min(first_seen_[number], match.index);
  if (is_sought_[number]) matches_.push_back(match);
  return is_sought_[number];
}

void LeafMatches::forget_from(std::uint64_t index) {
  std::replace_if(
      first_seen_.begin(), first_seen_.end(), [&](std::uint64_t seen) { return seen >= index; },
      kMaxLeaves);
  matches_.erase_from(index);
}

std::vector<std::uint64_t> LeafMatches::indexes(std::uint64_t begin, std::uint64_t end) {
  std::vector<std::uint64_t> found;
  for (std::uint64_t at = matches_.find(begin), stop = matches_.find(end); at < stop; ++at) {
    found.push_back(matches_.at(at).index);
  }
  return found;
}

std::uint64_t LeafMatches::finish(std::uint64_t records) {
  check_all_found(records);
  if (by_index_) return matches_.size();
  reordered_ = in_sought_order();
  return reordered_.size();
}

LeafMatches::Match LeafMatches::at(std::uint64_t position) {
  return by_index_ ? matches_.at(position) : reordered_[static_cast<std::size_t>(position)];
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

std::vector<LeafMatches::Match> LeafMatches::in_sought_order() {
  std::vector<std::vector<std::uint64_t>> repeats(leaves_.size());
  for (std::uint64_t at = 0; at < matches_.size(); ++at) {
    const Match match = matches_.at(at);
    const auto number = static_cast<std::size_t>(match.number);
    if (match.index != first_seen_[number]) repeats[number].push_back(match.index);
  }
  std::vector<Match> ordered;
  for (const std::size_t number : sought_) {
    ordered.push_back({first_seen_[number], number});
    for (const std::uint64_t index : repeats[number]) ordered.push_back({index, number});
  }
  return ordered;
}

}  // namespace vkmr
