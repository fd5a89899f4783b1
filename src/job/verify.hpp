#pragma once

#include <functional>
#include <optional>
#include <string>

#include "dataset/read_input.hpp"
#include "formats/checkpoint.hpp"
#include "input/bytes/byte_input.hpp"
#include "job/inputs.hpp"
#include "job/signatures.hpp"
#include "job/trust.hpp"
#include "proof/verifier.hpp"

namespace vkmr {

struct VerifiedProofs {
  std::uint64_t count = 0;
  bool has_checkpoints = false;
  bool has_sigstore = false;
  /// What the input was, in place of proofs. Only with `check_signatures`.
  std::optional<Checkpoint> lone_checkpoint;
};

/// Any of these may be empty. `line` is where the proof begins.
struct ProofHandlers {
  std::function<void(std::uint64_t line, const Proved&, ByteOrder)> on_proof;
  /// With this, a proof that does not hold is not thrown, and the others are still checked.
  std::function<void(std::uint64_t line, const Error&)> on_mismatch;
  /// Throws MismatchError unless a checkpoint is rightly signed. If set, every proof needs one.
  std::function<void(const Checkpoint&)> check_signatures;
  /// Whether its root then takes the place of the trusted one.
  bool trusts_signed_roots = false;
};

/// Holds all the proofs in `input`, in any format, to what is trusted. Throws as Verifier does.
VerifiedProofs verify_proofs(ByteInput input, Trusted trusted, const ProofHandlers& handlers);

struct VerifyRequest {
  /// The proofs, or a lone checkpoint.
  std::string file;
  /// The tree's scheme, the types of its rows, and what `record` holds.
  GivenSpec spec;

  // The tree is trusted by one of these three, or by a signature on the checkpoint in each proof.
  std::optional<TrustedRoot> root;
  /// The name of a file.
  std::optional<std::string> checkpoint;
  std::optional<BlockHeader> block_header;
  std::optional<std::uint64_t> size;
  SignaturePolicy signatures;

  // For consistency proofs: the first two, or the third.
  std::optional<TrustedRoot> old_root;
  std::optional<std::uint64_t> old_size;
  std::optional<std::string> old_checkpoint;

  // What every inclusion proof must be about: one of these at most.
  std::optional<GivenRecord> record;
  std::optional<Digest> leaf;
};

struct VerifyResult {
  std::uint64_t proofs = 0;
  /// What the file had in place of proofs.
  std::optional<PassedCheckpoint> checkpoint;
};

/// Holds proofs to what is trusted, and throws MismatchError unless all hold. Only `on_proof` and
/// `on_mismatch` of the handlers are the caller's to set.
VerifyResult verify(const VerifyRequest& request, Events& events, ProofHandlers handlers);

}  // namespace vkmr
