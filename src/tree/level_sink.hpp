#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "hash/digest.hpp"
#include "tree/shape.hpp"

namespace vkmr {

/// Bit L stands for level L. Level 0 has the leaves.
using LevelSet = std::bitset<64>;
inline constexpr LevelSet kOnlyLeaves{1};

/// Takes parts of a tree while an engine builds it; this is how proofs come from a single pass. It
/// can ask for whole levels, for the pairs above single leaves, or for both.
///
/// Calls come from several threads at once. A node may be shown again, and the later call counts:
/// after a device has failed, its work is done a second time.
class LevelSink {
 public:
  explicit LevelSink(LevelSet levels = {}) : levels_(levels) {}
  virtual ~LevelSink() = default;

  /// Whether on_level() is to get that level. A GPU then copies all of it to the host.
  [[nodiscard]] bool wants(unsigned level) const { return levels_[level]; }

  /// If not, leaves may come in any order, and several calls at once. Nothing may be watched then.
  [[nodiscard]] virtual bool needs_leaves_in_order() const { return true; }

  [[nodiscard]] LevelSet levels() const { return levels_; }

  /// Neighbouring roots of perfect subtrees that this run has completed, from `first` on. Leaves
  /// come one call at a time, in order, and before watched() is asked about them or any pair above
  /// them is shown. Higher levels come in any order.
  virtual void on_level(NodeId /*first*/, std::span<const Digest> /*nodes*/) {}

  /// The leaves in [begin, end), ascending, for which on_pairs() must show the two children of
  /// every perfect subtree that holds them.
  [[nodiscard]] virtual std::vector<std::uint64_t> watched(std::uint64_t /*begin*/,
                                                           std::uint64_t /*end*/) const {
    return {};
  }

  /// Whole pairs of siblings, from the left child `first` on. Pairs that nobody watches may be
  /// shown too.
  virtual void on_pairs(NodeId /*first*/, std::span<const Digest> /*nodes*/) {}

 private:
  LevelSet levels_;
};

/// Calls on_level() if there is a sink and it wants that level.
inline void offer_level(LevelSink* sink, NodeId first, std::span<const Digest> nodes) {
  if (sink != nullptr && sink->wants(first.level)) sink->on_level(first, nodes);
}

}  // namespace vkmr
