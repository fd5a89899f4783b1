#pragma once

#include "input/bytes/byte_input.hpp"
#include "job/read_input.hpp"
#include "proof/verifier.hpp"

namespace vkmr {

struct VerifiedProofs {
  std::uint64_t count = 0;
  /// Whether any has signatures, which were not checked.
  bool has_signatures = false;
};

/// Holds all the proofs in `input`, in any format, to what is trusted. Throws as Verifier does.
VerifiedProofs verify_proofs(ByteInput input, Trusted trusted, const OnSuspicion& on_suspicion);

}  // namespace vkmr
