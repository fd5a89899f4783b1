#include "cli/files.hpp"
#include "cli/proved_tree.hpp"
#include "cli/tree_runner.hpp"

namespace vkmr::cli {
namespace {

class TreeFromInput final : public ProvedTree {
 public:
  explicit TreeFromInput(const Options& given) : runner_(given), state_(runner_.start()) {
    if (given.resume) at_place(*given.resume, [&] { check_whole_tree(state_.range); });
    const std::string& types = options().spec.types;
    if (!types.empty())
      prepare_for_proofs(kept_.rows.emplace(types, given.skip_saved ? 0 : state_.range.end()),
                         given);
  }

  [[nodiscard]] const Options& options() const override { return runner_.options(); }
  [[nodiscard]] const SavedState& state() const override { return state_; }
  RowLedger* rows() override { return kept_.rows ? &*kept_.rows : nullptr; }
  [[nodiscard]] const HeldTree& held_tree() const override { return kept_.tree.value(); }

  std::unique_ptr<ProofList> inclusions(ProofSubjects& subjects) override {
    if (options().spec.for_scheme(state_.range.scheme()).holds_all_leaves()) {
      build(nullptr);
      return subjects.held_proofs(held_tree(), rows());
    }
    std::unique_ptr<Prover> prover = subjects.prover(state_.range);
    build(prover.get());
    if (!options().address) return prover;
    return subjects.of_address(std::move(prover), *rows(), runner_.start().range);
  }

  ConsistencyProof consistency(std::uint64_t old_size) override {
    ConsistencyCapture capture(state_.range, old_size);
    build(&capture.sink());
    return capture.prove(state_.range);
  }

  void finish() override { runner_.delivery().deliver(state_, ""); }

 private:
  void build(LevelSink* sink) {
    state_ = runner_.run(datasets_of(options()).front(), runner_.start(), {sink}, &kept_).state;
    runner_.delivery().rehearse(state_);
  }

  TreeRunner runner_;
  SavedState state_;
  KeptForProofs kept_;
};

}  // namespace

std::unique_ptr<ProvedTree> proved_from_input(const Options& options) {
  return std::make_unique<TreeFromInput>(options);
}

}  // namespace vkmr::cli
