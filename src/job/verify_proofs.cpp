#include "job/verify_proofs.hpp"

#include <utility>

#include "formats/proof_formats.hpp"
#include "proof/given_record.hpp"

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
      if (holds_for(nearby.bytes, trusted, claim)) throw_near_record(error, nearby.difference);
    }
    throw;
  }
}

}  // namespace

VerifiedProofs verify_proofs(ByteInput input, Trusted trusted, const ProofHandlers& handlers) {
  VerifiedProofs verified;
  Verifier verifier(std::move(trusted));
  std::optional<Checkpoint> last_signed;
  std::uint64_t held = 0;
  std::uint64_t refused = 0;
  const auto check = [&](const Claim& claim, std::uint64_t line) {
    // Only where a path is expected is [] the path of a lone leaf, and not a list of no proofs.
    const auto* const sorted = std::get_if<SortedPairProof>(&claim.proof);
    if (sorted != nullptr && sorted->subjects.empty() && sorted->path.empty() && !sorted->flags &&
        !verifier.trusted().spec.scheme->sorts_pairs)
      return;
    verified.has_checkpoints = verified.has_checkpoints || claim.checkpoint;
    verified.has_sigstore = verified.has_sigstore || claim.is_sigstore;
    try {
      if (handlers.check_signatures) {
        if (!claim.checkpoint) throw MismatchError("no signature: the proof carries no checkpoint");
        // Proofs of one tree often come in a row.
        if (!last_signed || last_signed->text != claim.checkpoint) {
          Checkpoint checkpoint = parse_checkpoint(*claim.checkpoint);
          handlers.check_signatures(checkpoint);
          last_signed = std::move(checkpoint);
        }
        if (handlers.trusts_signed_roots) verifier.trust_root(last_signed->root);
      }
      const Proved proved = check_or_explain(verifier, claim);
      ++held;
      if (handlers.on_proof) handlers.on_proof(line, proved, claim.order);
    } catch (const Error& error) {
      ++refused;
      if (error.kind() != ErrorKind::mismatch || !handlers.on_mismatch) throw;
      handlers.on_mismatch(line, error);
    }
  };
  read_as_text(input);
  if (const auto compression = compression_of(input.stream().look_ahead(kHeadSize)))
    throw InputError("this is {} data, not a proof; unpack it first", name_of(*compression));
  input.read_unchanged([&] {
    if (handlers.trusts_signed_roots && starts_as_checkpoint(input.stream().look_ahead(4 * kKiB))) {
      std::string text;
      input.stream().read_count(kMaxCheckpointSize + 1,
                                [&](Bytes piece) { text += text_of(piece); });
      return handlers.check_signatures(verified.lone_checkpoint.emplace(parse_checkpoint(text)));
    }
    read_proofs(input.stream(), check);
    // The verifier has not seen a proof whose signature failed.
    verified.count = refused > 0 ? held + refused : verifier.finish();
  });
  return verified;
}

}  // namespace vkmr
