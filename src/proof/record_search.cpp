#include "proof/record_search.hpp"

#include <algorithm>

namespace vkmr {

RecordSearch::RecordSearch(const CompactRange& start, const SoughtLeaves& sought,
                           std::size_t memory_per_level)
    : Capture(kOnlyLeaves),
      start_(start),
      next_leaf_(start.end()),
      selection_(sought, memory_per_level, start.end()),
      matches_(*selection_.matches()) {
  while (parents_.size() < tree_height(kMaxLeaves)) parents_.emplace_back(memory_per_level);
}

void RecordSearch::on_level(NodeId first, std::span<const Digest> leaves) {
  const std::vector<LeafMatches::Match> found = matches_.find(first.index, leaves);
  const MutexLock lock(mutex_);
  // Leaves that come a second time overrule what a failed device showed.
  if (first.index < next_leaf_) forget_from(first.index);
  next_leaf_ = first.index + leaves.size();
  for (const LeafMatches::Match& match : found) {
    if (matches_.add(match)) add_parents(match.index);
  }
}

void RecordSearch::add_parents(std::uint64_t index) {
  for (SortedSpool<Parent>& level : parents_) {
    index /= 2;
    if (level.size() > 0 && level.at(level.size() - 1).index == index) return;
    level.push_back({.index = index});
  }
}

void RecordSearch::forget_from(std::uint64_t index) {
  matches_.forget_from(index);
  for (SortedSpool<Parent>& level : parents_) {
    index = divide_up<std::uint64_t>(index, 2);
    level.erase_from(index);
  }
}

std::vector<std::uint64_t> RecordSearch::watched(std::uint64_t begin, std::uint64_t end) const {
  const MutexLock lock(mutex_);
  return matches_.indexes(begin, end);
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

std::shared_ptr<NodeStore> RecordSearch::nodes() {
  const MutexLock lock(mutex_);
  if (!matches_.is_by_index() && !in_memory_) load_for_any_order();
  return {std::shared_ptr<void>(), this};
}

void RecordSearch::load_for_any_order() {
  in_memory_.emplace(start_, matches_.indexes(0, kMaxLeaves));
  for (unsigned level = 0; level < parents_.size(); ++level) {
    for (std::uint64_t at = 0; at < parents_[level].size(); ++at) {
      const Parent parent = parents_[level].at(at);
      in_memory_->on_pairs({level, 2 * parent.index}, parent.children);
    }
  }
}

Digest RecordSearch::node(NodeId id) {
  if (in_memory_) return in_memory_->node(id);
  const MutexLock lock(mutex_);
  // The walker asks only for nodes above matches, and refuses children that were never shown.
  SortedSpool<Parent>& parents = parents_[id.level];
  return parents.at(parents.find(id.index / 2)).children[id.index % 2];
}

}  // namespace vkmr
