#pragma once

#include <span>

#include "proof/path_walker.hpp"
#include "proof/prover.hpp"
#include "store/tiled_tree.hpp"

namespace vkmr {

/// Proves every leaf after `start`, in order.
class WholeTree final : public Prover {
 public:
  explicit WholeTree(const CompactRange& start, std::size_t memory_limit = kTiledTreeMemory)
      : Prover(TiledTree::kKeptLevels), first_(start.end()), store_(start, memory_limit) {}

  void on_level(NodeId first, std::span<const Digest> nodes) override {
    store_.on_level(first, nodes);
  }

  void prove(const CompactRange& tree, const ProofSink& sink) override {
    if (tree.end() == first_) return;
    PathWalker walker(tree, store_);
    for (std::uint64_t index = first_; index < tree.end(); ++index) sink(walker.prove(index));
  }

 private:
  std::uint64_t first_;
  TiledTree store_;
};

}  // namespace vkmr
