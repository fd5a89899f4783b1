#include "cli/files.hpp"
#include "cli/option_kinds.hpp"
#include "cli/proved_tree.hpp"
#include "cli/saved_options.hpp"
#include "cli/tree_result.hpp"
#include "job/build_tree.hpp"
#include "job/states.hpp"
#include "log/tiled_log.hpp"
#include "schemes/table.hpp"

namespace vkmr::cli {
namespace {

/// The size that proofs from a stored tree of `whole` records are for.
std::uint64_t proved_size(const Options& options, std::uint64_t whole) {
  if (options.size <= whole) return options.size.value_or(whole);
  throw InputError("size {} is past the end: the tree has {}", *options.size,
                   counted(whole, "record"));
}

class TreeFromLog final : public ProvedTree {
 public:
  TreeFromLog(const Options& given, const SignatureChecks& signatures)
      : options_(given),
        log_(given.tree.value(),
             given.checkpoint ? std::optional(signatures.load(*given.checkpoint)) : std::nullopt),
        state_(new_state(given.spec.for_scheme(rfc6962_scheme()))) {
    refuse_if(given.scheme != nullptr && *given.scheme != rfc6962_scheme(),
              "a log's scheme is rfc6962");
    refuse_if(given.path.has_value(), "--path needs a tree that was saved with -r");
    refuse_if(given.size && given.proof_format == ProofFormat::tlog && !given.checkpoint,
              "a tlog proof for an earlier size needs that size's --checkpoint");
    at_place(log_.place(), [&] { signatures.check(log_.checkpoint()); });
    tiles_ = log_.checked_tiles(CheckedTiles::kTilesForProofs);
    state_.range = tiles_->range_at(proved_size(given, log_.checkpoint().size));
    if (given.expect) expect_root(state_.range.root(), *given.expect, state_);
  }

  [[nodiscard]] const Options& options() const override { return options_; }
  [[nodiscard]] const SavedState& state() const override { return state_; }
  [[nodiscard]] Checkpoint own_checkpoint() const override { return log_.checkpoint(); }

  std::unique_ptr<ProofList> inclusions(ProofSubjects& subjects) override {
    return subjects.stored_proofs(*tiles_, [&](const LeafTaker& take) {
      tiles_->for_all_leaves(state_.range.end(), reading_threads(options_), take);
    });
  }

  ConsistencyProof consistency(std::uint64_t old_size) override {
    CheckedNodes nodes(*tiles_);
    return prove_consistency(state_.range, nodes, old_size);
  }

 private:
  Options options_;
  TiledLog log_;
  std::unique_ptr<CheckedTiles> tiles_;
  SavedState state_;
};

class TreeFromFile final : public ProvedTree {
 public:
  TreeFromFile(const Options& given, std::unique_ptr<SavedTree> tree)
      : tree_(std::move(tree)), options_(with_options_of(*tree_, given)), state_(tree_->state()) {
    if (options_.path && !options_.spec.lists_folders)
      throw InputError("{}: --path needs a tree that was saved with -r", printable(tree_->name()));
    const std::uint64_t size = proved_size(options_, state_.range.end());
    if (size < state_.range.end()) state_.range = range_at(size);
    TreeResult result{.state = state_};
    at_place(tree_->name(), [&] { conclude(result, options_, nullptr); });
  }

  [[nodiscard]] const Options& options() const override { return options_; }
  [[nodiscard]] const SavedState& state() const override { return state_; }

  std::unique_ptr<ProofList> inclusions(ProofSubjects& subjects) override {
    return subjects.stored_proofs(tree_->tiles(), [&](const LeafTaker& take) {
      tree_->scan_leaves(state_.range.end(), reading_threads(options_), take);
    });
  }

  ConsistencyProof consistency(std::uint64_t old_size) override {
    CheckedNodes nodes(tree_->tiles());
    return prove_consistency(state_.range, nodes, old_size);
  }

 private:
  [[nodiscard]] CompactRange range_at(std::uint64_t size) const {
    if (!tree_->head().mutated || options_.proof_format != ProofFormat::txoutproof)
      return tree_->tiles().range_at(size);
    // This format asks whether the tree was mutated at that size already, which only its leaves can
    // tell.
    CompactRange range(state_.range.scheme());
    tree_->tiles().for_all_leaves(size, 1,
                                  [&](std::uint64_t /*first*/, std::span<const Digest> leaves) {
                                    std::vector<Digest> copy(leaves.begin(), leaves.end());
                                    range.append_all(0, copy);
                                  });
    return range;
  }

  std::unique_ptr<SavedTree> tree_;
  Options options_;
  SavedState state_;
};

}  // namespace

std::unique_ptr<ProvedTree> proved_from_saved_tree(const Options& options,
                                                   std::unique_ptr<SavedTree> tree) {
  return std::make_unique<TreeFromFile>(options, std::move(tree));
}

std::unique_ptr<ProvedTree> proved_from_log(const Options& options,
                                            const SignatureChecks& signatures) {
  return std::make_unique<TreeFromLog>(options, signatures);
}

}  // namespace vkmr::cli
