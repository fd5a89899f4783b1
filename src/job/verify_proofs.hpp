#pragma once

#include <functional>

#include "input/bytes/byte_input.hpp"
#include "job/read_input.hpp"
#include "proof/verifier.hpp"

namespace vkmr {

struct VerifiedProofs {
  std::uint64_t count = 0;
  /// Whether any has signatures, which were not checked.
  bool has_signatures = false;
};

/// Any of these may be empty. `line` is where the proof begins.
struct ProofHandlers {
  OnSuspicion on_suspicion;
  std::function<void(std::uint64_t line, const Proved&, ByteOrder)> on_proof;
  /// With this, a proof that does not hold is not thrown, and the others are still checked.
  std::function<void(std::uint64_t line, const Error&)> on_mismatch;
};

/// Holds all the proofs in `input`, in any format, to what is trusted. Throws as Verifier does, or
/// NearRecordError.
VerifiedProofs verify_proofs(ByteInput input, Trusted trusted, const ProofHandlers& handlers);

}  // namespace vkmr
