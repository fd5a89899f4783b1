#include "proof/prover.hpp"

#include <string_view>

#include "base/error.hpp"
#include "base/text.hpp"
#include "proof/path_walker.hpp"

namespace vkmr {

PathFinder paths_through(const CompactRange& tree, std::shared_ptr<NodeStore> nodes) {
  PathWalker walker(tree, *nodes);
  return [nodes = std::move(nodes), walker = std::move(walker)](
             std::uint64_t index) mutable -> const InclusionProof& { return walker.prove(index); };
}

const InclusionProof& prove_selected(Selection& selection, std::uint64_t position,
                                     const PathFinder& paths) {
  const auto [index, sought] = selection.at(position);
  const InclusionProof& proof = paths(index);
  if (sought && proof.leaf != *sought)
    throw DeviceError("the leaf found at index {} is not the one in the tree", index);
  return proof;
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

void check_in_tree(std::uint64_t index, std::uint64_t size) {
  if (index >= size) {
    throw InputError("index {} is past the end: the tree has {}", index, counted(size, "record"));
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
