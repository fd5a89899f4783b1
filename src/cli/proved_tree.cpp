#include "cli/proved_tree.hpp"
#include "cli/files.hpp"
#include "cli/saved_options.hpp"
#include "cli/tree_result.hpp"
#include "cli/tree_runner.hpp"
#include "dataset/named_input.hpp"
#include "formats/saved_tree.hpp"

namespace vkmr::cli {
namespace {

class TreeFromInput final : public ProvedTree {
 public:
  explicit TreeFromInput(const Options& given) : runner_(given), state_(runner_.start()) {
    if (given.resume) at_place(*given.resume, [&] { check_whole_tree(state_.range); });
  }

  [[nodiscard]] const Options& options() const override { return runner_.options(); }
  [[nodiscard]] const SavedState& state() const override { return state_; }

  std::unique_ptr<ProofList> inclusions(ProofSubjects& subjects) override {
    std::unique_ptr<Prover> prover = subjects.prover(state_.range);
    build(*prover);
    return prover;
  }

  ConsistencyProof consistency(std::uint64_t old_size) override {
    ConsistencyCapture capture(state_.range, old_size);
    build(capture.sink());
    return capture.prove(state_.range);
  }

  void finish() override { runner_.delivery().deliver(state_, ""); }

 private:
  void build(LevelSink& sink) {
    state_ = runner_.run(datasets_of(options()).front(), {&sink}).state;
    runner_.delivery().rehearse(state_);
  }

  TreeRunner runner_;
  SavedState state_;
};

std::unique_ptr<SavedTree> open_saved_tree(const std::string& name) {
  if (name != kStandardInput) return SavedTree::open(name);
  return SavedTree::copy_of(display_name(name), open_input(name).stream());
}

class TreeFromFile final : public ProvedTree {
 public:
  explicit TreeFromFile(const Options& given)
      : tree_(open_saved_tree(given.tree.value())),
        options_(with_options_of(*tree_, given)),
        state_(tree_->state()) {
    if (options_.path && !options_.format.lists_folders)
      throw InputError("{}: --path needs a tree that was saved with -r", printable(tree_->name()));
    const std::uint64_t size = options_.size.value_or(state_.range.end());
    if (size > state_.range.end()) {
      throw InputError("size {} is past the end: the tree has {}", size,
                       counted(state_.range.end(), "record"));
    }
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

std::unique_ptr<ProvedTree> ProvedTree::of(const Options& options) {
  if (options.tree) return std::make_unique<TreeFromFile>(options);
  return std::make_unique<TreeFromInput>(options);
}

}  // namespace vkmr::cli
