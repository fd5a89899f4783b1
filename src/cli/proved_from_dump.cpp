#include "cli/option_kinds.hpp"
#include "cli/proved_tree.hpp"
#include "formats/openzeppelin_dump.hpp"
#include "job/build_tree.hpp"
#include "schemes/table.hpp"

namespace vkmr::cli {
namespace {

class TreeFromDump final : public ProvedTree {
 public:
  TreeFromDump(Options given, ByteStream& stream) : options_(std::move(given)) {
    refuse_if(options_.size || options_.path, "a dump has no earlier sizes or paths");
    refuse_if(options_.scheme != nullptr && *options_.scheme != openzeppelin_scheme(),
              "a dump's scheme is openzeppelin");
    refuse_if(options_.spec.sorts_leaves.has_value(), "a dump keeps the order that it has");
    const Spec& format = options_.spec;
    refuse_if(options_.given.has("header") || format.chunk_size || !format.forgiving(),
              "a dump has no lines or chunks, so no option for those applies");
    Dump dump(stream);
    const std::string& types = dump.types();
    if (!options_.spec.types.empty() && options_.spec.types != types) {
      throw InputError("it has {}", types.empty() ? "no types" : "the types " + types);
    }
    options_.spec = {.encoding = types.empty() ? Encoding::hash : Encoding::text, .types = types};
    if (!types.empty()) prepare_for_proofs(rows_.emplace(types, 0), options_);
    tree_.emplace(dump.checked_tree([&](const Row& row) { rows_->add(row, 0); }));
    if (options_.expect) expect_root(tree_->root(), *options_.expect, state_);
  }

  [[nodiscard]] const Options& options() const override { return options_; }
  [[nodiscard]] const SavedState& state() const override { return state_; }
  RowLedger* rows() override { return rows_ ? &*rows_ : nullptr; }
  [[nodiscard]] const HeldTree& held_tree() const override { return tree_.value(); }

  std::unique_ptr<ProofList> inclusions(ProofSubjects& subjects) override {
    return subjects.held_proofs(held_tree(), rows());
  }

  ConsistencyProof consistency(std::uint64_t /*old_size*/) override {
    throw InputError("a dump has no consistency proofs");
  }

 private:
  Options options_;
  SavedState state_ = SavedState::empty({.scheme = &openzeppelin_scheme()});
  std::optional<RowLedger> rows_;
  std::optional<HeldTree> tree_;
};

}  // namespace

std::unique_ptr<ProvedTree> proved_from_dump(const Options& options, ByteStream& stream) {
  return std::make_unique<TreeFromDump>(options, stream);
}

}  // namespace vkmr::cli
