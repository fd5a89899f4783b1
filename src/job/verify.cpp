#include "job/verify.hpp"

#include "dataset/named_input.hpp"

namespace vkmr {
namespace {

Spec spec_to_verify(const VerifyRequest& request) {
  GivenSpec given = request.spec;
  if (request.root) given = request.root->with_options(given);
  const bool has_tag = request.root && request.root->tag;
  if (request.path && !has_tag && !given.has("recursive")) given = given.for_sums();
  if (request.path && !given.has("recursive"))
    throw InputError("--path needs the root of a folder");
  if (!request.path && (request.spec.has("recursive") || request.spec.has("chunk-size") ||
                        request.spec.has("links")))
    throw InputError("-r, --chunk-size and --links need --path");
  if (request.old_root && request.old_root->tag) {
    const Scheme& scheme = *request.old_root->tag->spec.scheme;
    at_place("the old root", [&] { require_scheme(scheme, given.scheme()); });
    given.set("scheme", scheme.name);
  }
  if (request.checkpoint || request.old_checkpoint || !request.signatures.keys.empty())
    given = for_transparency_log(given);
  if (request.block_header && *given.unchecked().scheme != bitcoin_scheme())
    throw InputError("--block-header describes a Bitcoin block, so it needs --scheme bitcoin");
  return given.with_defaults();
}

Trusted trusted_by(const VerifyRequest& request, const SignatureChecks& signatures,
                   const Context& context) {
  Trusted trusted{.header = request.block_header,
                  .size = request.size,
                  .spec = spec_to_verify(request),
                  .old_size = request.old_size,
                  .leaf = request.leaf};
  if (request.path) {
    trusted.spec.scheme->require_records("proofs");
    if (request.record && request.record->is_on_standard_input())
      throw InputError("--path needs a regular file as --record-file, not standard input");
    trusted.record = record_of_file(request.record ? request.record->text : *request.path,
                                    *request.path, trusted.spec, context);
  } else if (request.record) {
    trusted.record = request.record->read();
    trusted.record_is_line = !request.record->is_file;
  }
  if (request.root) {
    trusted.root = request.root->root;
    trusted.size = request.root->size_or(request.size);
  }
  if (request.old_root) {
    trusted.old_root = request.old_root->root;
    trusted.old_size = request.old_root->size_or(request.old_size);
  }

  const std::optional<Checkpoint> old = signatures.load(request.old_checkpoint);
  if (old) {
    trusted.old_root = old->root;
    trusted.old_size = old->size;
  }
  if (const auto checkpoint = signatures.load(request.checkpoint)) {
    if (old) old->check_same_log(*checkpoint);
    if (request.size.value_or(checkpoint->size) != checkpoint->size) {
      throw MismatchError("wrong size: the checkpoint is for {}, not {}",
                          counted(checkpoint->size, "record"), *request.size);
    }
    if (checkpoint->is_note()) trusted.origin = checkpoint->origin;
    trusted.root = checkpoint->root;
    trusted.size = checkpoint->size;
  }
  return trusted;
}

}  // namespace

VerifyResult verify(const VerifyRequest& request, const Context& context, ProofHandlers handlers) {
  Events& events = context.events();
  const bool has_anchor = request.root || request.checkpoint || request.block_header;
  const bool has_old_tree = request.old_root || request.old_checkpoint;
  if (!has_anchor && request.signatures.keys.empty()) {
    throw InputError(
        "verify needs either --root or --checkpoint or --block-header, or else --key: a proof's "
        "own root proves nothing");
  }
  if (!has_anchor && has_old_tree)
    throw InputError("a consistency proof carries no checkpoint, so it needs --checkpoint");

  if (request.record && request.record->is_on_standard_input() && request.file == kStandardInput)
    throw InputError("standard input cannot hold both the record and the proofs");

  const SignatureChecks signatures(request.signatures);
  if (signatures.has_keys() && !request.checkpoint && !(request.root && request.old_checkpoint)) {
    handlers.check_signatures = std::bind_front(&SignatureChecks::check, &signatures);
    handlers.trusts_signed_roots = !request.root;
  }
  std::uint64_t failures = 0;
  if (handlers.on_mismatch) {
    handlers.on_mismatch = [&failures, report = handlers.on_mismatch](std::uint64_t line,
                                                                      const Error& error) {
      ++failures;
      report(line, error);
    };
  }

  Trusted trusted = trusted_by(request, signatures, context);
  const bool may_mean_path =
      trusted.spec.lists_folders && !request.path && request.record && request.record->is_file;
  const std::optional<unsigned> decimals = trusted.spec.decimals;
  VerifiedProofs verified;
  if (is_url(request.file) && handlers.trusts_signed_roots)
    verified.lone_checkpoint = signatures.load(request.file);
  reading(request.file, [&] {
    try {
      if (verified.lone_checkpoint) return;
      verified = verify_proofs(open_input(request.file), std::move(trusted), handlers,
                               context.most_threads());
    } catch (MismatchError& error) {
      if (may_mean_path)
        error.set_hint("a folder's record has a file's hash and path, so give --path NAME");
      throw;
    }
    if (failures > 0)
      throw MismatchError("{} of {} did not hold", failures, counted(verified.count, "proof"));
  });

  if (const auto& checkpoint = verified.lone_checkpoint) {
    if (request.record || request.leaf || request.path)
      throw InputError("this is a checkpoint and no proof, so it shows nothing about a record");
    checkpoint->check_tree(request.size.value_or(checkpoint->size), checkpoint->root);
    return {.checkpoint = signatures.passed(*checkpoint)};
  }
  if (verified.has_checkpoints || verified.has_sigstore || request.checkpoint ||
      request.old_checkpoint)
    signatures.note_if_unchecked(events);
  if (verified.has_sigstore && signatures.has_keys())
    events.note(
        "the artifact, its certificate and the signer's identity were not checked; cosign does "
        "that");
  if (!verified.claims) return {verified.count};
  if (!verified.claims->is_complete())
    events.warn(
        "warning: it does not have every claim of the tree exactly once; --size demands that");
  return {.proofs = verified.count, .totals = verified.claims->totals(), .decimals = decimals};
}

}  // namespace vkmr
