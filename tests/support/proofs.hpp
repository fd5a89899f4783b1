#pragma once

#include <cstdint>
#include <functional>

#include "formats/proof_formats.hpp"
#include "proof/prover.hpp"

namespace vkmr::test {

inline void for_each_proof(Capture& prover, const CompactRange& tree,
                           const std::function<void(const InclusionProof&)>& take) {
  const std::uint64_t count = prover.selection().count(tree.end());
  if (count == 0) return;
  const PathFinder paths = paths_through(tree, prover.nodes());
  for (std::uint64_t position = 0; position < count; ++position)
    take(prover.selection().prove(position, paths));
}

/// The proofs of one tree in a format. They give the context its scheme.
inline std::string written(const ProofFormat& format, const std::vector<InclusionProof>& proofs,
                           ProofContext context = {}) {
  context.spec.scheme = proofs.front().scheme;
  const std::unique_ptr<ProofWriter> writer = make_proof_writer(format, context);
  std::string text;
  for (const InclusionProof& proof : proofs) writer->write(proof, text);
  BlockPrinter rest([&](std::string_view block) { text += block; });
  writer->finish(rest);
  rest.flush();
  return text;
}

}  // namespace vkmr::test
