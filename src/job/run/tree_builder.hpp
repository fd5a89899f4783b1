#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "engines/engine.hpp"
#include "formats/state.hpp"
#include "hash/digest_list.hpp"
#include "job/run/prefix_watch.hpp"
#include "job/run/row_ledger.hpp"
#include "proof/held_tree.hpp"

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

struct BuildRequest {
  /// Is shown the new nodes. May be null.
  LevelSink* sink = nullptr;
  /// Is given the typed rows. May be null.
  RowLedger* rows = nullptr;
  /// Whether the records begin with those of the starting state, which are then compared.
  bool repeats_start = false;
  /// Whether the result is a shard, which gets no root even if it begins at record 0.
  bool is_shard = false;
  /// Whether only the sink's leaves are wanted, and nothing above them.
  bool stops_at_leaves = false;
  /// Whether a tree that holds all its leaves is kept for proofs.
  bool keeps_held_tree = false;
  /// If set, the tree of that many first records is wanted too.
  std::optional<std::uint64_t> prefix_size;
};

struct BuiltTree {
  /// For a tree that holds all its leaves, the range only has the root.
  SavedState state;
  std::uint64_t records = 0;
  /// Nothing for a shard.
  std::optional<Digest> root;
  RunReport report;
  /// Only with BuildRequest::keeps_held_tree.
  std::shared_ptr<const HeldTree> held;
  /// Only with BuildRequest::prefix_size.
  std::optional<CompactRange> prefix;
};

/// The one place where sources are given to an engine. Every operation builds its trees with it.
class TreeBuilder {
 public:
  /// Asked only once there is something to hash, so that a missing file opens no device.
  using EngineGetter = std::function<std::shared_ptr<Engine>()>;

  TreeBuilder(EngineGetter engine, SavedState start, const BuildRequest& request);

  /// Appends all of the source's records. After a throw, the builder is of no further use.
  void append(BatchSource& source);

  /// What has been appended so far, for a tree that does not hold all its leaves.
  [[nodiscard]] const SavedState& state() const { return built_.state; }

  /// Throws MismatchError if the records did not begin with those of the starting state, and
  /// InputError if they have no root.
  BuiltTree finish() &&;

 private:
  void reduce_held_leaves();

  EngineGetter engine_;
  BuildRequest request_;
  BuiltTree built_;
  std::size_t parts_ = 0;
  std::optional<HeldLeaves> held_leaves_;
  std::optional<PrefixWatch> saved_records_;
  std::optional<PrefixWatch> prefix_;
};

}  // namespace vkmr
