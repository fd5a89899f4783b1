#include "job/verify_proofs.hpp"

#include <utility>

#include "formats/proof_reader.hpp"

namespace vkmr {

VerifiedProofs verify_proofs(ByteInput input, Trusted trusted, const OnSuspicion& on_suspicion) {
  VerifiedProofs verified;
  Verifier verifier(std::move(trusted));
  ProofReader reader([&](const Claim& claim) {
    verifier.check(claim);
    verified.has_signatures = verified.has_signatures || claim.is_signed;
  });
  read_input(std::move(input), {}, on_suspicion, [&](const LineSource& source) {
    source.input().stream().read_count(UINT64_MAX,
                                       [&](Bytes piece) { reader.feed(text_of(piece)); });
    reader.finish();
    verified.count = verifier.finish();
  });
  return verified;
}

}  // namespace vkmr
