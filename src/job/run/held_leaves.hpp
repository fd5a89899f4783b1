#pragma once

#include "engines/engine.hpp"
#include "hash/digest_list.hpp"

namespace vkmr {

/// Keeps all leaves of a run, for a tree that cannot be built as they arrive.
class HeldLeaves final : public LevelSink {
 public:
  HeldLeaves() : LevelSink(kOnlyLeaves) {}

  void on_level(NodeId first, std::span<const Digest> leaves) override {
    leaves_.replace_from(static_cast<std::size_t>(first.index), leaves);
  }

  [[nodiscard]] std::span<Digest> all() const { return leaves_.all(); }

 private:
  DigestList leaves_;
};

/// Sorts the leaves if asked to, and lets the engine reduce them. The result has the tree's root,
/// but for an array not its size.
CompactRange reduce_held_leaves(Engine& engine, std::span<Digest> leaves, bool sorts);

}  // namespace vkmr
