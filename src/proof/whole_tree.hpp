#pragma once

#include <memory>
#include <span>

#include "proof/path_walker.hpp"
#include "proof/prover.hpp"
#include "store/tile_reader.hpp"
#include "store/tiled_tree.hpp"

namespace vkmr {

/// Proves every leaf after `start`, in order.
class WholeTree final : public Prover {
 public:
  explicit WholeTree(const CompactRange& start, std::size_t memory_limit = kTiledTreeMemory)
      : Prover(kKeptLevels), first_(start.end()), store_(start, memory_limit) {}

  void on_level(NodeId first, std::span<const Digest> nodes) override {
    store_.on_level(first, nodes);
  }

  std::uint64_t count(const CompactRange& tree) override { return tree.end() - first_; }

  ProofCursor cursor(const CompactRange& tree) override {
    const auto reader = std::make_shared<TileReader>(store_);
    return [this, reader, walker = PathWalker(tree, *reader)](
               std::uint64_t position) mutable -> const InclusionProof& {
      return walker.prove(first_ + position);
    };
  }

 private:
  std::uint64_t first_;
  TiledTree store_;
};

}  // namespace vkmr
