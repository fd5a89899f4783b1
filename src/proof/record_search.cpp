#include "proof/record_search.hpp"

#include <algorithm>

namespace vkmr {
namespace {

std::vector<std::size_t> add_all(LeafSet& set, const std::vector<Digest>& leaves) {
  std::vector<std::size_t> numbers;
  numbers.reserve(leaves.size());
  for (const Digest& leaf : leaves) numbers.push_back(set.add(leaf));
  return numbers;
}

}  // namespace

RecordSearch::RecordSearch(const CompactRange& start, const SoughtLeaves& sought,
                           std::size_t memory_per_level)
    : Prover(kOnlyLeaves),
      start_(start),
      leaves_(sought.leaves.size() + sought.alternatives.size()),
      sought_(add_all(leaves_, sought.leaves)),
      alternatives_(add_all(leaves_, sought.alternatives)),
      is_sought_(leaves_.size()),
      by_index_(sought.by_index || sought_.size() == 1),
      next_leaf_(start.end()),
      first_seen_(leaves_.size(), kMaxLeaves),
      matches_(memory_per_level) {
  for (const std::size_t number : sought_) is_sought_[number] = true;
  while (parents_.size() < tree_height(kMaxLeaves)) parents_.emplace_back(memory_per_level);
}

void RecordSearch::on_level(NodeId first, std::span<const Digest> leaves) {
  std::vector<Match> found;
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    if (const auto number = leaves_.find(leaves[i])) found.push_back({first.index + i, *number});
  }
  const MutexLock lock(mutex_);
  // Leaves that come a second time overrule what a failed device showed.
  if (first.index < next_leaf_) forget_from(first.index);
  next_leaf_ = first.index + leaves.size();
  for (const Match& match : found) add_match(match);
}

void RecordSearch::add_match(const Match& match) {
  const auto number = static_cast<std::size_t>(match.number);
  first_seen_[number] = std::min(first_seen_[number], match.index);
  if (!is_sought_[number]) return;
  matches_.push_back(match);
  std::uint64_t index = match.index;
  for (SortedSpool<Parent>& level : parents_) {
    index /= 2;
    if (level.size() > 0 && level.at(level.size() - 1).index == index) return;
    level.push_back({.index = index});
  }
}

void RecordSearch::forget_from(std::uint64_t index) {
  std::replace_if(
      first_seen_.begin(), first_seen_.end(), [&](std::uint64_t seen) { return seen >= index; },
      kMaxLeaves);
  matches_.erase_from(index);
  for (SortedSpool<Parent>& level : parents_) {
    index = divide_up<std::uint64_t>(index, 2);
    level.erase_from(index);
  }
}

std::vector<std::uint64_t> RecordSearch::watched(std::uint64_t begin, std::uint64_t end) const {
  const MutexLock lock(mutex_);
  std::vector<std::uint64_t> indexes;
  for (std::uint64_t at = matches_.find(begin), stop = matches_.find(end); at < stop; ++at) {
    indexes.push_back(matches_.at(at).index);
  }
  return indexes;
}

void RecordSearch::on_pairs(NodeId first, std::span<const Digest> nodes) {
  const MutexLock lock(mutex_);
  SortedSpool<Parent>& level = parents_[first.level];
  for (std::uint64_t at = level.find(first.index / 2); at < level.size(); ++at) {
    const std::uint64_t parent = level.at(at).index;
    if (2 * parent - first.index >= nodes.size()) return;
    const auto left = static_cast<std::size_t>(2 * parent - first.index);
    level.replace(at, {parent, {nodes[left], nodes[left + 1]}});
  }
}

std::uint64_t RecordSearch::count(const CompactRange& tree) {
  const MutexLock lock(mutex_);
  check_all_found(tree.end() - start_.end());
  if (by_index_) return matches_.size();
  load_for_any_order();
  return reordered_.size();
}

void RecordSearch::check_all_found(std::uint64_t records) const {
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

std::vector<RecordSearch::Match> RecordSearch::in_sought_order() const {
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

void RecordSearch::load_for_any_order() {
  reordered_ = in_sought_order();
  std::vector<std::uint64_t> indexes(static_cast<std::size_t>(matches_.size()));
  for (std::size_t i = 0; i < indexes.size(); ++i) indexes[i] = matches_.at(i).index;
  in_memory_.emplace(start_, std::move(indexes));
  for (unsigned level = 0; level < parents_.size(); ++level) {
    for (std::uint64_t at = 0; at < parents_[level].size(); ++at) {
      const Parent parent = parents_[level].at(at);
      in_memory_->on_pairs({level, 2 * parent.index}, parent.children);
    }
  }
}

RecordSearch::Match RecordSearch::match_at(std::uint64_t position) {
  if (!by_index_) return reordered_[static_cast<std::size_t>(position)];
  const MutexLock lock(mutex_);
  return matches_.at(position);
}

Digest RecordSearch::node(NodeId id) {
  if (in_memory_) return in_memory_->node(id);
  const MutexLock lock(mutex_);
  // The walker asks only for nodes above matches, and refuses children that were never shown.
  SortedSpool<Parent>& parents = parents_[id.level];
  return parents.at(parents.find(id.index / 2)).children[id.index % 2];
}

ProofCursor RecordSearch::cursor(const CompactRange& tree) {
  return [this, walker = PathWalker(tree, *this)](
             std::uint64_t position) mutable -> const InclusionProof& {
    const Match match = match_at(position);
    const InclusionProof& proof = walker.prove(match.index);
    if (proof.leaf != leaves_[static_cast<std::size_t>(match.number)]) {
      throw DeviceError("the leaf returned for index {} is not the one in the tree", proof.index);
    }
    return proof;
  };
}

}  // namespace vkmr
