#include "job/verify_proofs.hpp"

#include <utility>

#include "formats/proof_reader.hpp"
#include "job/near_records.hpp"

namespace vkmr {
namespace {

bool holds_for(std::string record, Trusted trusted, const Claim& claim) {
  trusted.record = std::move(record);
  try {
    Verifier(std::move(trusted)).check(claim);
    return true;
  } catch (const Error&) {
    return false;
  }
}

Proved check_or_explain(Verifier& verifier, const Claim& claim) {
  try {
    return verifier.check(claim);
  } catch (const MismatchError& error) {
    const Trusted& trusted = verifier.trusted();
    if (!trusted.record) throw;
    for (const NearRecord& nearby : near_records(*trusted.record)) {
      if (holds_for(nearby.bytes, trusted, claim)) throw NearRecordError(error, nearby.difference);
    }
    throw;
  }
}

}  // namespace

VerifiedProofs verify_proofs(ByteInput input, Trusted trusted, const ProofHandlers& handlers) {
  VerifiedProofs verified;
  Verifier verifier(std::move(trusted));
  ProofReader reader([&](const Claim& claim) {
    verified.has_signatures = verified.has_signatures || claim.is_signed;
    try {
      const Proved proved = check_or_explain(verifier, claim);
      if (handlers.on_proof) handlers.on_proof(reader.line(), proved, claim.order);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::mismatch || !handlers.on_mismatch) throw;
      handlers.on_mismatch(reader.line(), error);
    }
  });
  const auto suspicion = sniff(input, {}).suspicion;
  if (suspicion && handlers.on_suspicion) handlers.on_suspicion(*suspicion);
  input.read_unchanged([&] {
    input.stream().read_count(UINT64_MAX, [&](Bytes piece) { reader.feed(text_of(piece)); });
    reader.finish();
    verified.count = verifier.finish();
  });
  return verified;
}

}  // namespace vkmr
