#include "proof/proof.hpp"

#include "base/error.hpp"

namespace vkmr {

void require_consistency_proofs(const Scheme& scheme) {
  if (!scheme.has_consistency_proofs()) {
    throw InputError("the {} scheme has no consistency proofs; rfc6962 has", scheme.name);
  }
}

}  // namespace vkmr
