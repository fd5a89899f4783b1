#pragma once

#include "formats/json.hpp"
#include "proof/claim.hpp"

namespace vkmr {

/// Reads the inclusion proofs of a Sigstore bundle or of a reply that holds bundles, of one log
/// entry as bundles or Rekor's REST API have it, or of that API's entries by UUID; a bare
/// inclusionProof; or Rekor's consistency proof. Returns false if the object is none of these.
bool read_sigstore(const Json& value, const ClaimSink& sink);

}  // namespace vkmr
