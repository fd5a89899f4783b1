#include "proof/path_walker.hpp"

#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "base/text.hpp"

namespace vkmr {

namespace {

/// Each walk begins where it leaves the previous one, so all proofs in order cost one hash each.
class PathWalker {
 public:
  PathWalker(const CompactRange& tree, NodeFinder stored)
      : tree_(tree),
        stored_(std::move(stored)),
        height_(tree_height(tree.end())),
        nodes_(height_ + 1, tree.root()),
        siblings_(height_),
        proof_{.scheme = &tree.scheme(), .size = tree.end(), .root = nodes_.back()} {}

  const InclusionProof& operator()(std::uint64_t index) {
    walk_to(index);
    const Scheme& scheme = tree_.scheme();
    proof_.index = index;
    proof_.leaf = nodes_[0];
    proof_.path = siblings_;
    for (unsigned level = height_; level-- > 0;) {
      if (!scheme.odd_node.has_step(index, level, proof_.size))
        proof_.path.erase(proof_.path.begin() + level);
    }
    proof_.looks_like_padding = scheme.odd_node.may_be_padding(index, height_, equal_levels_);
    return proof_;
  }

  /// `old_size` must be above 0 and below the size of the tree.
  ConsistencyProof prove_consistency(std::uint64_t old_size) {
    // The left siblings of the first new leaf are the old tree's perfect subtrees. The proof is the
    // path from the smallest of them, which a verifier already has if it is the old root.
    walk_to(old_size);
    const auto lowest = static_cast<unsigned>(std::countr_zero(old_size));
    ConsistencyProof proof{proof_.scheme, old_size, proof_.size, siblings_[lowest], proof_.root};
    if (!std::has_single_bit(old_size)) proof.path.push_back(siblings_[lowest]);
    proof.path.push_back(nodes_[lowest]);
    for (unsigned level = lowest + 1; level < height_; ++level) {
      if (has_sibling(old_size, level, proof.size)) proof.path.push_back(siblings_[level]);
      if (is_right_child(old_size, level)) {
        proof.old_root = proof.scheme->node(siblings_[level], proof.old_root);
      }
    }
    return proof;
  }

 private:
  [[nodiscard]] Digest edge_node(unsigned level, std::uint64_t position) const {
    for (const Subtree& subtree : tree_.subtrees()) {
      if (subtree.level == level && subtree.index == position) return subtree.digest;
    }
    return tree_.last_node(level);
  }

  void descend(unsigned level, std::uint64_t index) {
    const std::uint64_t size = tree_.end();
    const std::uint64_t parent = index >> (level + 1);
    const bool paired = has_sibling(index, level, size);
    std::array<Digest, 2> pair;
    if (parent < size >> (level + 1)) {
      pair = {stored_({level, 2 * parent}), stored_({level, 2 * parent + 1})};
    } else {
      pair[0] = edge_node(level, 2 * parent);
      pair[1] = paired ? edge_node(level, 2 * parent + 1) : pair[0];
    }

    const Scheme& scheme = tree_.scheme();
    if ((paired ? scheme.node(pair[0], pair[1]) : scheme.parent_of_odd(pair[0])) !=
        nodes_[level + 1]) {
      throw DeviceError("the hashes kept for index {} do not lead to the root", index);
    }
    if (is_right_child(index, level)) std::swap(pair[0], pair[1]);
    nodes_[level] = pair[0];
    siblings_[level] = pair[1];
    const std::uint64_t bit = std::uint64_t{1} << level;
    equal_levels_ = pair[0] == pair[1] ? equal_levels_ | bit : equal_levels_ & ~bit;
  }

  void walk_to(std::uint64_t index) {
    const std::optional<std::uint64_t> previous = std::exchange(walked_, std::nullopt);
    unsigned level = height_;
    if (previous == index) {
      level = 0;
    } else if (previous) {
      // Where the two paths part, they have the same pair with its roles exchanged.
      level = floor_log2(*previous ^ index);
      std::swap(nodes_[level], siblings_[level]);
    }
    while (level-- > 0) descend(level, index);
    walked_ = index;
  }

  const CompactRange& tree_;
  NodeFinder stored_;
  unsigned height_;
  /// By level, for the leaf last walked to: the node above it, and that node's sibling.
  std::vector<Digest> nodes_;
  std::vector<Digest> siblings_;
  std::uint64_t equal_levels_ = 0;
  std::optional<std::uint64_t> walked_;
  InclusionProof proof_;
};

}  // namespace

PathFinder paths_through(const CompactRange& tree, NodeFinder nodes) {
  return PathWalker(tree, std::move(nodes));
}

ConsistencyProof prove_consistency(const CompactRange& tree, NodeFinder nodes,
                                   std::uint64_t old_size) {
  if (old_size > tree.end()) {
    throw InputError("old size {} is past the end: the tree has {}", old_size,
                     counted(tree.end(), "record"));
  }
  if (old_size > 0 && old_size < tree.end())
    return PathWalker(tree, std::move(nodes)).prove_consistency(old_size);
  const Digest old_root = old_size == 0 ? CompactRange(tree.scheme()).root() : tree.root();
  return {&tree.scheme(), old_size, tree.end(), old_root, tree.root()};
}

}  // namespace vkmr
