#pragma once

#include <functional>
#include <memory>
#include <span>

#include "engines/engine.hpp"

// Runs that end at the leaves, or begin there.

namespace vkmr {

/// The leaves of a source whose number of records is known.
class HashedLeaves final : private LevelSink {
 public:
  /// Runs the engine, and adds what it reports to `report`.
  HashedLeaves(Engine& engine, BatchSource& source, std::size_t count, RunReport& report);

  [[nodiscard]] std::span<Digest> all() const { return {leaves_.get(), count_}; }

 private:
  [[nodiscard]] bool needs_leaves_in_order() const override { return false; }
  void on_level(NodeId first, std::span<const Digest> leaves) override;

  std::unique_ptr<Digest[]> leaves_;
  std::size_t count_;
};

/// Lets `consume` take ready-made leaves, from one source after another.
void read_leaves(std::span<const Digest> leaves, const std::function<void(BatchSource&)>& consume);

/// Returns `tree` with the leaves appended.
CompactRange with_leaves(Engine& engine, CompactRange tree, std::span<const Digest> leaves);

}  // namespace vkmr
