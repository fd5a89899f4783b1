#pragma once

#include <memory>
#include <span>

#include "proof/path_walker.hpp"
#include "proof/prover.hpp"
#include "store/tile_reader.hpp"
#include "store/tiled_tree.hpp"

namespace vkmr {

/// Selects every leaf after `start`, in order.
class WholeTree final : public Capture {
 public:
  explicit WholeTree(const CompactRange& start, std::size_t memory_limit = kTiledTreeMemory)
      : Capture(kKeptLevels), selection_(start.end()), store_(start, memory_limit) {}

  void on_level(NodeId first, std::span<const Digest> nodes) override {
    store_.on_level(first, nodes);
  }

  Selection& selection() override { return selection_; }
  std::shared_ptr<NodeStore> nodes() override { return std::make_shared<TileReader>(store_); }

 private:
  Selection selection_;
  TiledTree store_;
};

}  // namespace vkmr
