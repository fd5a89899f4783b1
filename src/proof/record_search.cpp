#include "proof/record_search.hpp"

#include <algorithm>

namespace vkmr {
namespace {

std::vector<Digest> with_alternatives(const SoughtLeaves& sought) {
  std::vector<Digest> all = sought.leaves;
  all.insert(all.end(), sought.alternatives.begin(), sought.alternatives.end());
  return all;
}

std::vector<std::size_t> numbers_in(const LeafSet& set, const std::vector<Digest>& leaves) {
  std::vector<std::size_t> numbers;
  numbers.reserve(leaves.size());
  for (const Digest& leaf : leaves) numbers.push_back(set.find(leaf).value());
  return numbers;
}

}  // namespace

/// The pairs that a search has kept, for one thread.
class RecordSearch::PairReader final : public NodeStore {
 public:
  explicit PairReader(std::deque<Level>& levels) : levels_(levels) {}

  Digest node(NodeId id) override {
    // The walker asks only for nodes above matches, and refuses children that were never shown.
    if (id.level != last_level_ || id.index / 2 != last_.index) {
      Level& level = levels_[id.level];
      const MutexLock lock(level.mutex);
      last_ = level.parents.at(level.parents.find(id.index / 2));
      last_level_ = id.level;
    }
    return last_.children[id.index % 2];
  }

 private:
  std::deque<Level>& levels_;
  std::optional<unsigned> last_level_;
  Parent last_{};
};

RecordSearch::RecordSearch(const CompactRange& start, const SoughtLeaves& sought,
                           std::size_t memory_per_level)
    : Prover(kOnlyLeaves),
      resumed_(start.end()),
      leaves_(with_alternatives(sought)),
      sought_(numbers_in(leaves_, sought.leaves)),
      alternatives_(numbers_in(leaves_, sought.alternatives)),
      is_sought_(leaves_.size()),
      by_index_(sought.by_index || sought_.size() == 1),
      next_leaf_(start.end()),
      first_seen_(leaves_.size(), kMaxLeaves),
      matches_(memory_per_level + sought_.size() * sizeof(Match)) {
  for (const std::size_t number : sought_) is_sought_[number] = true;
  while (levels_.size() < tree_height(kMaxLeaves)) {
    levels_.emplace_back(memory_per_level + sought_.size() * sizeof(Parent));
  }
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
  for (Level& level : levels_) {
    index /= 2;
    const MutexLock lock(level.mutex);
    if (level.parents.size() > 0 && level.parents.at(level.parents.size() - 1).index == index)
      return;
    level.parents.push_back({.index = index});
  }
}

void RecordSearch::forget_from(std::uint64_t index) {
  std::replace_if(
      first_seen_.begin(), first_seen_.end(), [&](std::uint64_t seen) { return seen >= index; },
      kMaxLeaves);
  matches_.erase_from(index);
  for (Level& level : levels_) {
    index = divide_up<std::uint64_t>(index, 2);
    const MutexLock lock(level.mutex);
    level.parents.erase_from(index);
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
  Level& level = levels_[first.level];
  const MutexLock lock(level.mutex);
  for (std::uint64_t at = level.parents.find(first.index / 2); at < level.parents.size(); ++at) {
    const std::uint64_t parent = level.parents.at(at).index;
    if (2 * parent - first.index >= nodes.size()) return;
    const auto left = static_cast<std::size_t>(2 * parent - first.index);
    level.parents.replace(at, {parent, {nodes[left], nodes[left + 1]}});
  }
}

std::uint64_t RecordSearch::count(const CompactRange& tree) {
  const MutexLock lock(mutex_);
  check_all_found(tree.end() - resumed_);
  if (by_index_) return matches_.size();
  put_in_sought_order();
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

void RecordSearch::put_in_sought_order() {
  std::vector<Match> grouped(static_cast<std::size_t>(matches_.size()));
  for (std::size_t i = 0; i < grouped.size(); ++i) grouped[i] = matches_.at(i);
  const auto by_leaf = [](const Match& a, const Match& b) { return a.number < b.number; };
  std::stable_sort(grouped.begin(), grouped.end(), by_leaf);
  reordered_.clear();
  for (const std::size_t number : sought_) {
    const auto [first, last] =
        std::equal_range(grouped.begin(), grouped.end(), Match{0, number}, by_leaf);
    reordered_.insert(reordered_.end(), first, last);
  }
}

RecordSearch::Match RecordSearch::match_at(std::uint64_t position) {
  const MutexLock lock(mutex_);
  return by_index_ ? matches_.at(position) : reordered_[static_cast<std::size_t>(position)];
}

ProofCursor RecordSearch::cursor(const CompactRange& tree) {
  const auto reader = std::make_shared<PairReader>(levels_);
  return [this, reader, walker = PathWalker(tree, *reader)](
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
