#include "tree/compact_range.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "base/error.hpp"

namespace vkmr {
namespace {

void require(bool condition, const char* broken_rule) {
  if (!condition) throw std::logic_error(broken_rule);
}

void check_room(std::uint64_t used, std::uint64_t more) {
  if (used > kMaxLeaves || more > kMaxLeaves - used) {
    throw InputError("a tree holds at most {} records", kMaxLeaves);
  }
}

/// The level of the largest perfect subtree that starts at `begin` and stays before `end`.
unsigned largest_level(std::uint64_t begin, std::uint64_t end) {
  return std::min(static_cast<unsigned>(std::countr_zero(begin)), floor_log2(end - begin));
}

}  // namespace

CompactRange::CompactRange(const Scheme& scheme, std::uint64_t begin, const Hasher* hasher)
    : scheme_(&scheme),
      hasher_(hasher != nullptr ? hasher : &scheme.hasher()),
      begin_(begin),
      end_(begin) {
  check_room(begin, 0);
}

CompactRange::CompactRange(const Scheme& scheme, std::uint64_t begin, std::uint64_t end,
                           std::span<const Digest> digests, bool mutated)
    : CompactRange(scheme, begin) {
  while (end_ < end && subtrees_.size() < digests.size()) {
    append(largest_level(end_, end), digests[subtrees_.size()]);
  }
  if (end_ != end || subtrees_.size() != digests.size()) {
    throw InputError("{} hashes do not cover the records from {} up to {}", digests.size(), begin,
                     end);
  }
  if (!mutated) return;
  note_equal_siblings();
  if (!subtrees_.empty() && subtrees_.back().level > 0) saved_end_ = end_;
}

void CompactRange::note_equal_siblings() { mutated_ = scheme_->odd_node.is_ambiguous(); }

void CompactRange::note_equal_pair(unsigned level, std::uint64_t left) {
  note_equal_siblings();
  // Without its second half, the first pair of a level would be no pair but the root.
  if (left > 0) equal_pair_end_ = std::max(equal_pair_end_, (left + 2) << level);
}

void CompactRange::note_repeats_in(const CompactRange& part) {
  if (part.mutated_) note_equal_siblings();
  equal_pair_end_ = std::max(equal_pair_end_, part.equal_pair_end_);
  saved_end_ = std::max(saved_end_, part.saved_end_);
}

RepeatedTail CompactRange::ends_in_equal_pair() const {
  if (!mutated_) return RepeatedTail::no;
  if (equal_pair_end_ == end_) return RepeatedTail::yes;
  return saved_end_ == end_ && end_ > 2 ? RepeatedTail::unknown : RepeatedTail::no;
}

void CompactRange::set_ends_in_equal_pair(bool is_so) {
  saved_end_ = 0;
  equal_pair_end_ = is_so ? end_ : 0;
}

RepeatedTail CompactRange::repeated_tail() const {
  if (!mutated_) return RepeatedTail::no;
  // The right one of the equal nodes may be padded itself, as in `a b c d e e e`.
  for (std::size_t i = 1; i + 1 < subtrees_.size(); ++i) {
    if (subtrees_[i].digest == last_node(subtrees_[i].level)) return RepeatedTail::yes;
  }
  return ends_in_equal_pair();
}

void CompactRange::inspect(unsigned level, std::uint64_t first, std::span<const Digest> pairs,
                           LevelSink* sink) {
  if (sink != nullptr) sink->on_pairs({level, first}, pairs);
  if (!scheme_->odd_node.is_ambiguous()) return;
  for (std::size_t end = pairs.size(); end > 0; end -= 2) {
    // The first bytes nearly always tell.
    if (std::memcmp(&pairs[end - 2], &pairs[end - 1], 8) == 0 && pairs[end - 2] == pairs[end - 1]) {
      return note_equal_pair(level, first + end - 2);
    }
  }
}

void CompactRange::append(unsigned level, const Digest& digest, LevelSink* sink) {
  const std::uint64_t width = std::uint64_t{1} << level;
  require(end_ % width == 0, "a subtree must start at a multiple of its width");
  check_room(end_, width);

  Subtree last{level, end_ >> level, digest};
  end_ += width;
  while (last.index % 2 == 1 && !subtrees_.empty() && subtrees_.back().level == last.level) {
    const std::array pair{subtrees_.back().digest, last.digest};
    inspect(last.level, last.index - 1, pair, sink);
    last = {last.level + 1, last.index / 2, hasher_->node(pair[0], pair[1])};
    offer_level(sink, {last.level, last.index}, {&last.digest, 1});
    subtrees_.pop_back();
  }
  subtrees_.push_back(last);
}

void CompactRange::append(const CompactRange& next, LevelSink* sink) {
  require(next.begin_ == end_ && next.scheme_ == scheme_,
          "only neighbouring ranges of one scheme merge");
  for (const Subtree& subtree : next.subtrees_) append(subtree.level, subtree.digest, sink);
  note_repeats_in(next);
}

void CompactRange::append_all(unsigned level, std::span<Digest> nodes, LevelSink* sink) {
  // Climbs while pairs remain. A node without a partner on the left is appended at once; those on
  // the right wait, since everything above them comes first.
  std::vector<Subtree> right_edge;
  for (; !nodes.empty(); ++level) {
    if ((end_ >> level) % 2 == 1) {
      append(level, nodes.front(), sink);
      nodes = nodes.subspan(1);
    }
    if (nodes.size() % 2 == 1) {
      right_edge.push_back({.level = level, .digest = nodes.back()});
      nodes = nodes.first(nodes.size() - 1);
    }
    if (nodes.empty()) break;
    inspect(level, end_ >> level, nodes, sink);
    hasher_->hash_pairs(nodes, nodes.data());
    nodes = nodes.first(nodes.size() / 2);
    offer_level(sink, {level + 1, end_ >> (level + 1)}, nodes);
  }
  for (; !right_edge.empty(); right_edge.pop_back()) {
    append(right_edge.back().level, right_edge.back().digest, sink);
  }
}

Digest CompactRange::last_node(unsigned level) const {
  require(begin_ == 0 && end_ > 0 && subtrees_.back().level <= level,
          "the last node needs all the leaves, and lies no lower than their last subtree");
  auto left = subtrees_.rbegin();
  Digest node = left->digest;
  for (unsigned below = (left++)->level; below < level; ++below) {
    if (left != subtrees_.rend() && left->level == below) {
      node = scheme_->node((left++)->digest, node);
    } else {
      node = scheme_->parent_of_odd(node, below);
    }
  }
  return node;
}

Digest CompactRange::root() const {
  if (end_ > 0) return last_node(tree_height(end_));
  if (scheme_->empty_root) return *scheme_->empty_root;
  throw EmptyTreeError(*scheme_);
}

bool CompactRange::operator==(const CompactRange& other) const {
  return scheme_ == other.scheme_ && begin_ == other.begin_ && subtrees_ == other.subtrees_ &&
         mutated_ == other.mutated_;
}

}  // namespace vkmr
