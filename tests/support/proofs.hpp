#pragma once

#include <cstdint>
#include <functional>

#include "proof/prover.hpp"

namespace vkmr::test {

inline void for_each_proof(Prover& prover, const CompactRange& tree,
                           const std::function<void(const InclusionProof&)>& take) {
  const std::uint64_t count = prover.count(tree);
  if (count == 0) return;
  const ProofCursor cursor = prover.cursor(tree);
  for (std::uint64_t position = 0; position < count; ++position) take(cursor(position));
}

}  // namespace vkmr::test
