#include "proof/record_search.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {

RecordSearch::RecordSearch(const CompactRange& start, const Digest& leaf,
                           std::size_t memory_per_level)
    : Prover(kOnlyLeaves),
      resumed_(start.end()),
      sought_(leaf),
      next_leaf_(start.end()),
      matches_(memory_per_level) {
  while (parents_.size() < tree_height(kMaxLeaves)) parents_.emplace_back(memory_per_level);
}

void RecordSearch::on_level(NodeId first, std::span<const Digest> leaves) {
  std::vector<std::uint64_t> found;
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    if (leaves[i] == sought_) found.push_back(first.index + i);
  }
  const MutexLock lock(mutex_);
  // Leaves that come a second time overrule what a failed device showed.
  if (first.index < next_leaf_) forget_from(first.index);
  next_leaf_ = first.index + leaves.size();
  for (const std::uint64_t index : found) add_match(index);
}

void RecordSearch::add_match(std::uint64_t index) {
  matches_.push_back({index});
  for (SortedSpool<Parent>& level : parents_) {
    index /= 2;
    if (level.size() > 0 && level.at(level.size() - 1).index == index) return;
    level.push_back({.index = index});
  }
}

void RecordSearch::forget_from(std::uint64_t index) {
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
  SortedSpool<Parent>& parents = parents_[first.level];
  for (std::uint64_t at = parents.find(first.index / 2); at < parents.size(); ++at) {
    const std::uint64_t parent = parents.at(at).index;
    if (2 * parent - first.index >= nodes.size()) return;
    const auto left = static_cast<std::size_t>(2 * parent - first.index);
    parents.replace(at, {parent, {nodes[left], nodes[left + 1]}});
  }
}

Digest RecordSearch::node(NodeId id) {
  const MutexLock lock(mutex_);
  // The walker asks only for nodes above matches, and refuses children that were never shown.
  SortedSpool<Parent>& parents = parents_[id.level];
  return parents.at(parents.find(id.index / 2)).children[id.index % 2];
}

std::uint64_t RecordSearch::match(std::uint64_t position) {
  const MutexLock lock(mutex_);
  return matches_.at(position).index;
}

std::uint64_t RecordSearch::count(const CompactRange& tree) {
  const MutexLock lock(mutex_);
  if (matches_.size() == 0) {
    throw InputError("the record is not among the {} read",
                     counted(tree.end() - resumed_, "record"));
  }
  return matches_.size();
}

ProofCursor RecordSearch::cursor(const CompactRange& tree) {
  return [this, walker = PathWalker(tree, *this)](
             std::uint64_t position) mutable -> const InclusionProof& {
    const InclusionProof& proof = walker.prove(match(position));
    if (proof.leaf != sought_) {
      throw DeviceError("the leaf returned for index {} is not the one in the tree", proof.index);
    }
    return proof;
  };
}

}  // namespace vkmr
