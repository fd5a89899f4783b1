#pragma once

#include <cstdint>
#include <memory>

#include "cli/options.hpp"
#include "cli/prove_subjects.hpp"
#include "cli/signature_checks.hpp"
#include "formats/checkpoint.hpp"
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

  // These hold the root to --expect.
  virtual std::unique_ptr<ProofList> inclusions(ProofSubjects& subjects) = 0;
  virtual ConsistencyProof consistency(std::uint64_t old_size) = 0;

  /// Once the proofs are out. Only then may a state move on, since it cannot give them later.
  virtual void finish() {}
};

}  // namespace vkmr::cli
