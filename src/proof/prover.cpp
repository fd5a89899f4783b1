#include "proof/prover.hpp"

#include <string_view>

#include "base/error.hpp"
#include "base/text.hpp"
#include "proof/path_walker.hpp"

namespace vkmr {

std::uint64_t ChosenProofs::count(const CompactRange& tree) {
  const std::uint64_t size = all_->count(tree);
  for (const std::uint64_t position : positions_)
    check_in_tree(position, CompactRange(tree.scheme(), size));
  return positions_.size();
}

ProofCursor ChosenProofs::cursor(const CompactRange& tree) {
  return [this, of_all = all_->cursor(tree)](std::uint64_t position) -> const InclusionProof& {
    return of_all(positions_[static_cast<std::size_t>(position)]);
  };
}

void check_whole_tree(const CompactRange& start) {
  if (start.begin() > 0) {
    throw InputError("it is a shard from record {}, and a proof needs the whole tree",
                     start.begin());
  }
}

void check_not_resumed(std::string_view noun, std::uint64_t index, const CompactRange& start) {
  if (index < start.end()) {
    throw InputError("{} {} lies inside the resumed state of {}, which keeps no proofs", noun,
                     index, counted(start.end(), "record"));
  }
}

void check_in_tree(std::uint64_t index, const CompactRange& tree) {
  if (index >= tree.end()) {
    throw InputError("index {} is past the end: the tree has {}", index,
                     counted(tree.end(), "record"));
  }
}

void check_consistency_request(const CompactRange& start, std::uint64_t old_size) {
  require_consistency_proofs(start.scheme());
  if (old_size > 0) check_not_resumed("old size", old_size, start);
}

ConsistencyProof prove_consistency(const CompactRange& tree, NodeStore& store,
                                   std::uint64_t old_size) {
  if (old_size > tree.end()) {
    throw InputError("old size {} is past the end: the tree has {}", old_size,
                     counted(tree.end(), "record"));
  }
  if (old_size > 0 && old_size < tree.end())
    return PathWalker(tree, store).prove_consistency(old_size);
  const Digest old_root = old_size == 0 ? CompactRange(tree.scheme()).root() : tree.root();
  return {&tree.scheme(), old_size, tree.end(), old_root, tree.root()};
}

}  // namespace vkmr
