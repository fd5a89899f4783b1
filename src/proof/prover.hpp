#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "proof/path_walker.hpp"
#include "proof/selection.hpp"
#include "store/node_store.hpp"
#include "tree/level_sink.hpp"

// Every inclusion proof is made in one way: a Selection says which records, and a PathFinder gives
// the path of each.

namespace vkmr {

/// Gives the proof of the record at an index, which is valid until the next call. It is for one
/// thread, and is fastest on neighbouring records.
using PathFinder = std::function<const InclusionProof&(std::uint64_t index)>;

/// Walks down from the root of `tree`, which must outlive the result, and checks every node that it
/// takes from the store.
PathFinder paths_through(const CompactRange& tree, std::shared_ptr<NodeStore> nodes);

/// The proof at that position of the selection.
const InclusionProof& prove_selected(Selection& selection, std::uint64_t position,
                                     const PathFinder& paths);

/// Keeps the nodes that some proofs need while a tree is built, so that the data is read only once.
///
/// Each kind is constructed from `start`, the range from leaf 0 that the run extends: empty, or a
/// resumed state. It must also be shown the merges of new leaves with that range.
class Capture : public LevelSink {
 public:
  using LevelSink::LevelSink;

  /// The records whose paths it keeps.
  virtual Selection& selection() = 0;
  /// Call this after the selection's count(). The result is for one thread.
  virtual std::shared_ptr<NodeStore> nodes() = 0;
};

// These throw InputError if a proof cannot be had.
void check_whole_tree(const CompactRange& start);
/// `noun` is "index" or "old size".
void check_not_resumed(std::string_view noun, std::uint64_t index, const CompactRange& start);
void check_in_tree(std::uint64_t index, std::uint64_t size);
/// Call this before any record is read.
void check_consistency_request(const CompactRange& start, std::uint64_t old_size);

/// `store` has the path of leaf `old_size`, if `tree` has that leaf.
ConsistencyProof prove_consistency(const CompactRange& tree, NodeStore& store,
                                   std::uint64_t old_size);

}  // namespace vkmr
