#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "proof/leaf_matches.hpp"
#include "proof/path_walker.hpp"

// Every inclusion proof is made in one way: a Selection says which records, and a PathFinder gives
// the path of each.

namespace vkmr {

/// The records that get a proof, in the order of their proofs.
class Selection {
 public:
  /// Every record from index `first` on.
  explicit Selection(std::uint64_t first = 0) : first_(first) {}
  explicit Selection(std::vector<std::uint64_t> indexes) : indexes_(std::move(indexes)) {}
  /// The records from index `first` on that have those leaves. They must be found before count().
  /// Matches beyond `memory_limit` go to a temporary file.
  Selection(const SoughtLeaves& sought, std::size_t memory_limit, std::uint64_t first = 0)
      : first_(first), matches_(std::make_unique<LeafMatches>(sought, memory_limit)) {}

  /// Null unless leaves are sought.
  LeafMatches* matches() { return matches_.get(); }
  /// Looks for the sought leaves among the tree's leaves, which must come in order.
  void search(std::uint64_t first, std::span<const Digest> leaves) {
    matches_->search(first, leaves);
  }

  /// How many proofs a tree of `size` records gives. Throws InputError if one cannot be had.
  std::uint64_t count(std::uint64_t size);
  /// The proof at a position below count(). Safe from several threads.
  const InclusionProof& prove(std::uint64_t position, const PathFinder& paths);

 private:
  std::uint64_t first_ = 0;
  std::optional<std::vector<std::uint64_t>> indexes_;
  std::unique_ptr<LeafMatches> matches_;
};

/// Keeps the nodes that some proofs need while a tree is built, so that the data is read only once.
///
/// Each kind is constructed from `start`, the range from leaf 0 that the run extends: empty, or a
/// resumed state. It must also be shown the merges of new leaves with that range.
class Capture : public LevelSink {
 public:
  Capture(LevelSet levels, Selection selection)
      : LevelSink(levels), selection_(std::move(selection)) {}

  /// The records whose paths it keeps.
  Selection& selection() { return selection_; }
  /// Call this once the engine has finished. The capture must outlive the result.
  virtual NodeFinder nodes() = 0;

 private:
  Selection selection_;
};

// These throw InputError if a proof cannot be had.
void check_whole_tree(const CompactRange& start);
/// `noun` is "index" or "old size".
void check_not_resumed(std::string_view noun, std::uint64_t index, const CompactRange& start);
void check_in_tree(std::uint64_t index, std::uint64_t size);
/// Call this before any record is read.
void check_consistency_request(const CompactRange& start, std::uint64_t old_size);

}  // namespace vkmr
