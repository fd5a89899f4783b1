#pragma once

#include <cstdint>
#include <memory>

#include "cli/options.hpp"
#include "cli/prove_subjects.hpp"
#include "cli/signature_checks.hpp"
#include "formats/checkpoint.hpp"
#include "formats/saved_tree.hpp"
#include "formats/state.hpp"
#include "proof/proof.hpp"
#include "proof/prover.hpp"

namespace vkmr::cli {

/// Whether --tree is a folder or a URL.
bool names_log(const Options& options);

/// The tree that `vkmr prove` takes its proofs from: one that is built from the input, or a stored
/// one.
class ProvedTree {
 public:
  static std::unique_ptr<ProvedTree> of(const Options& options, const SignatureChecks& signatures);
  virtual ~ProvedTree() = default;

  /// With those that a saved tree brings.
  [[nodiscard]] virtual const Options& options() const = 0;
  /// Its scheme and byte order are known from the start. Its range is whole after one of the next
  /// two.
  [[nodiscard]] virtual const SavedState& state() const = 0;

  /// Only a log has one.
  [[nodiscard]] virtual Checkpoint own_checkpoint() const {
    throw InputError("--format tlog needs --checkpoint");
  }

  /// Null unless it has typed rows. They are all there after inclusions().
  virtual RowLedger* rows() { return nullptr; }
  /// After inclusions(), of a tree that holds its leaves.
  [[nodiscard]] virtual const HeldTree& held_tree() const {
    throw InputError("this tree does not hold its leaves");
  }

  // These hold the root to --expect.
  virtual std::unique_ptr<ProofList> inclusions(ProofSubjects& subjects) = 0;
  virtual ConsistencyProof consistency(std::uint64_t old_size) = 0;

  /// Once the proofs are out. Only then may a state move on, since it cannot give them later.
  virtual void finish() {}
};

// The kinds that of() chooses from.
std::unique_ptr<ProvedTree> proved_from_input(const Options& options);
std::unique_ptr<ProvedTree> proved_from_dump(const Options& options, ByteStream& stream);
std::unique_ptr<ProvedTree> proved_from_saved_tree(const Options& options,
                                                   std::unique_ptr<SavedTree> tree);
std::unique_ptr<ProvedTree> proved_from_log(const Options& options,
                                            const SignatureChecks& signatures);

/// Makes the ledger keep what the proofs will need.
void prepare_for_proofs(RowLedger& rows, const Options& options);

}  // namespace vkmr::cli
