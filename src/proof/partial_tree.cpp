#include "proof/partial_tree.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {
namespace {

class Traversal {
 public:
  explicit Traversal(const PartialTree& tree) : tree_(tree) {}

  ProvedLeaves run() && {
    proved_.root = visit(tree_height(tree_.size), 0);
    const auto spare = tree_.flags.begin() + static_cast<std::ptrdiff_t>(flags_used_);
    if (hashes_used_ < tree_.hashes.size() || tree_.flags.end() - spare >= 8 ||
        std::find(spare, tree_.flags.end(), true) != tree_.flags.end()) {
      refuse_length("many");
    }
    return std::move(proved_);
  }

 private:
  [[noreturn]] void refuse_length(std::string_view amount) const {
    throw MismatchError("wrong length: too {} hashes or flags for a tree of {}", amount,
                        counted(tree_.size, "record"));
  }

  /// The node on `level` whose leaves begin at `first`.
  Digest visit(unsigned level, std::uint64_t first) {
    if (flags_used_ == tree_.flags.size()) refuse_length("few");
    const bool flagged = tree_.flags[flags_used_++];
    if (level == 0 || !flagged) {
      if (hashes_used_ == tree_.hashes.size()) refuse_length("few");
      if (flagged) {
        proved_.indexes.push_back(first);
        proved_.leaves.push_back(tree_.hashes[hashes_used_]);
      }
      return tree_.hashes[hashes_used_++];
    }
    const Digest left = visit(level - 1, first);
    if (!has_sibling(first, level - 1, tree_.size)) return tree_.scheme->parent_of_odd(left);
    const std::uint64_t middle = first + (std::uint64_t{1} << (level - 1));
    const Digest right = visit(level - 1, middle);
    if (left == right) {
      throw MismatchError("wrong index: {} repeats what precedes it, so it exists only as padding",
                          middle);
    }
    return tree_.scheme->node(left, right);
  }

  const PartialTree& tree_;
  std::size_t flags_used_ = 0;
  std::size_t hashes_used_ = 0;
  ProvedLeaves proved_;
};

}  // namespace

void PartialTreeBuilder::add_unproved(const Digest& node) {
  tree_.flags.push_back(false);
  tree_.hashes.push_back(node);
}

void PartialTreeBuilder::leave_subtree(unsigned top) {
  for (unsigned level = 0; level < top; ++level) {
    if (!is_right_child(last_.index, level) && has_sibling(last_.index, level, last_.size)) {
      add_unproved(last_.path[level]);
    }
  }
}

void PartialTreeBuilder::add(const InclusionProof& proof) {
  unsigned top = tree_height(proof.size);
  if (proof.path.size() != top || (!tree_.hashes.empty() && proof.index <= last_.index)) {
    throw std::logic_error("a partial tree takes paths of full height, in ascending order");
  }
  if (tree_.hashes.empty()) {
    tree_ = {.scheme = proof.scheme, .size = proof.size, .root = proof.root};
  } else {
    top = floor_log2(last_.index ^ proof.index);
    leave_subtree(top);
  }
  tree_.flags.push_back(true);
  for (unsigned level = top; level-- > 0;) {
    if (is_right_child(proof.index, level)) add_unproved(proof.path[level]);
    tree_.flags.push_back(true);
  }
  tree_.hashes.push_back(proof.leaf);
  last_ = proof;
}

PartialTree PartialTreeBuilder::finish() && {
  if (tree_.hashes.empty()) throw InputError("no records to prove");
  leave_subtree(tree_height(tree_.size));
  return std::move(tree_);
}

ProvedLeaves evaluate(const PartialTree& tree) {
  if (tree.size == 0) throw MismatchError("wrong index: a tree of 0 records has none");
  return Traversal(tree).run();
}

}  // namespace vkmr
