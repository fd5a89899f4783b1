#pragma once

#include <functional>

#include "dataset/read_input.hpp"
#include "formats/checkpoint.hpp"
#include "input/bytes/byte_input.hpp"
#include "proof/claim_list.hpp"
#include "proof/verifier.hpp"

namespace vkmr {

struct VerifiedProofs {
  std::uint64_t count = 0;
  bool has_checkpoints = false;
  bool has_sigstore = false;
  /// What the input was, in place of proofs. Only with `check_signatures`.
  std::optional<Checkpoint> lone_checkpoint;
  /// Set if there was a file of claims.
  std::optional<ClaimList> claims;
};

/// Any of these may be empty. `line` is where the proof begins.
struct ProofHandlers {
  std::function<void(std::uint64_t line, const Proved&, const Claim&)> on_proof;
  /// With this, a proof that does not hold is not thrown, and the others are still checked.
  std::function<void(std::uint64_t line, const Error&)> on_mismatch;
  /// Throws MismatchError unless a checkpoint is rightly signed. With this, every proof must carry
  /// one.
  std::function<void(const Checkpoint&)> check_signatures;
  /// Whether its root then takes the place of the trusted one.
  bool trusts_signed_roots = false;
};

/// Holds all the proofs in `input`, in any format, to what is trusted. Throws as Verifier does.
/// Without `most_threads`, all processors are used. The handlers are called in order, one at a
/// time.
VerifiedProofs verify_proofs(ByteInput input, Trusted trusted, const ProofHandlers& handlers,
                             std::optional<unsigned> most_threads = 1);

}  // namespace vkmr
