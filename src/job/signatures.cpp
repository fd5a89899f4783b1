#include "job/signatures.hpp"
#include "job/run/states.hpp"
#include "log/log_files.hpp"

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

SignedCommit::SignedCommit(const Signing& signing)
    : signer_(at_place("--sign",
                       [&] { return CheckpointSigner::load(signing.key_file, signing.origin); })) {}

void SignedCommit::run(const BuiltTree& tree, OutputTransaction& outputs, Events& events,
                       const std::function<void(std::string checkpoint)>& publish) const {
  refuse_shard(tree.state);
  events.wait_for_output();
  outputs.commit(tree.state, nullptr);
  events.note(formatted("the verifier key is {}", signer_.verifier_key()));
  publish(signer_.checkpoint_of(tree.records, tree.root.value()));
}

SignatureChecks::SignatureChecks(const LogPolicy& policy) : http_{.contact = policy.contact} {
  if (printable(policy.contact) != policy.contact)
    throw InputError("--contact must be one line of text, such as an email address");
  if (policy.keys.empty() && !policy.witnesses.empty())
    throw InputError("--witness needs --key: a witness cannot stand in for the log");
  if (policy.keys.empty()) return;
  signers_.emplace(keys_in(policy.keys, "--key"), keys_in(policy.witnesses, "--witness"),
                   policy.quorum);
}

void SignatureChecks::check(const Checkpoint& checkpoint) const {
  try {
    if (signers_) signers_->check(checkpoint);
  } catch (const MismatchError& error) {
    if (!checkpoint.may_be_cut) throw;
    throw InputError("the checkpoint seems to be cut short: {}", error.what());
  }
}

std::optional<Checkpoint> SignatureChecks::load(const std::optional<std::string>& path) const {
  if (!path) return std::nullopt;
  return at_place(without_password(*path), [&] {
    Checkpoint checkpoint = load_checkpoint(*path, http_);
    check(checkpoint);
    return checkpoint;
  });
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

void warn_unless_saved(std::span<const std::string> earlier, std::span<const std::string> outputs,
                       Events& events) {
  for (const std::string& output : outputs) {
    for (const std::string& path : earlier) {
      if (os::lead_to_same_name(path, output)) return;
    }
  }
  events.warn(
      formatted("warning: the result is not saved into {}, so a later run from there could sign "
                "another history",
                printable(earlier.front())));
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
