#pragma once

#include <functional>
#include <string_view>

#include "proof/proof.hpp"
#include "store/node_store.hpp"
#include "tree/compact_range.hpp"
#include "tree/level_sink.hpp"

namespace vkmr {

/// Gives a ProofList's proof at a position, verified against the root and valid until the next
/// call. It is for one thread, and is fastest on neighbouring positions.
using ProofCursor = std::function<const InclusionProof&(std::uint64_t position)>;

/// The inclusion proofs that were asked of a tree. `tree` is its finished range from leaf 0.
class ProofList {
 public:
  virtual ~ProofList() = default;

  /// How many proofs there are. Throws InputError if the tree cannot meet the request.
  virtual std::uint64_t count(const CompactRange& tree) = 0;

  /// If there are any. Several cursors can work at once. `tree` must outlive the result.
  virtual ProofCursor cursor(const CompactRange& tree) = 0;
};

/// Takes what it needs of a tree while it is built, then gives inclusion proofs.
///
/// Each kind is constructed from `start`, the range from leaf 0 that the run extends: empty, or a
/// resumed state. It must also be shown the merges of new leaves with that range.
class Prover : public LevelSink, public ProofList {
 public:
  using LevelSink::LevelSink;
};

/// Some of the proofs of another list, by their positions there.
class ChosenProofs final : public ProofList {
 public:
  ChosenProofs(std::unique_ptr<ProofList> all, std::vector<std::uint64_t> positions)
      : all_(std::move(all)), positions_(std::move(positions)) {}

  std::uint64_t count(const CompactRange& tree) override;
  ProofCursor cursor(const CompactRange& tree) override;

 private:
  std::unique_ptr<ProofList> all_;
  std::vector<std::uint64_t> positions_;
};

// These throw InputError if a proof cannot be had.

void check_whole_tree(const CompactRange& start);
/// `noun` is "index" or "old size".
void check_not_resumed(std::string_view noun, std::uint64_t index, const CompactRange& start);
void check_in_tree(std::uint64_t index, const CompactRange& tree);
/// Before any record is read.
void check_consistency_request(const CompactRange& start, std::uint64_t old_size);
/// `store` has the path of leaf `old_size`, if `tree` has that leaf.
ConsistencyProof prove_consistency(const CompactRange& tree, NodeStore& store,
                                   std::uint64_t old_size);

}  // namespace vkmr
