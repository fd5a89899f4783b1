#include "job/signatures.hpp"

namespace vkmr {
namespace {

std::vector<VerifierKey> keys_in(const std::vector<std::string>& values, std::string_view flag) {
  std::vector<VerifierKey> keys;
  for (const std::string& value : values) {
    const auto more = at_place(flag, [&] { return load_keys(value); });
    keys.insert(keys.end(), more.begin(), more.end());
  }
  return keys;
}

}  // namespace

SignatureChecks::SignatureChecks(const SignaturePolicy& policy) {
  if (policy.keys.empty() && !policy.witnesses.empty())
    throw InputError("--witness needs --key: a witness cannot stand in for the log");
  if (policy.keys.empty()) return;
  signers_.emplace(keys_in(policy.keys, "--key"), keys_in(policy.witnesses, "--witness"),
                   policy.quorum);
}

void SignatureChecks::check(const Checkpoint& checkpoint) const {
  if (signers_) signers_->check(checkpoint);
}

std::optional<Checkpoint> SignatureChecks::load(const std::optional<std::string>& path) const {
  if (!path) return std::nullopt;
  Checkpoint checkpoint = load_checkpoint(*path);
  at_place(*path, [&] { check(checkpoint); });
  return checkpoint;
}

PassedCheckpoint SignatureChecks::passed(const Checkpoint& checkpoint) const {
  // The reply to get-sth names no log, but its key may.
  return {checkpoint.is_note() || !signers_ ? checkpoint.origin : signers_->check(checkpoint),
          checkpoint.size, checkpoint.root, has_keys()};
}

void SignatureChecks::note_if_unchecked(Events& events) const {
  if (!signers_)
    events.note("signatures, such as the checkpoint's, were not checked; --key does that");
}

GivenSpec for_transparency_log(GivenSpec given) {
  if (given.scheme() != nullptr && *given.scheme() != rfc6962_scheme()) {
    throw InputError(
        "checkpoints, keys and logs need --scheme rfc6962, which transparency logs use, and not {}",
        given.scheme()->name);
  }
  return given.set("scheme", rfc6962_scheme().name);
}

}  // namespace vkmr
