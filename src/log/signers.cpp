#include "log/signers.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace vkmr {
namespace {

bool is_cosigning(const VerifierKey& key) {
  return key.type == SignatureType::cosignature || key.type == SignatureType::ml_dsa;
}

std::string name_for_people(const VerifierKey& key) {
  return key.name.empty() ? "a key without a name" : printable(key.name);
}

bool may_have_made(const VerifierKey& key, const NoteSignature& line,
                   const Checkpoint& checkpoint) {
  if (!checkpoint.is_note()) return key.type == SignatureType::rfc6962;
  return (key.name.empty() || key.ignores_names || key.name == line.name) &&
         key.id_under(line.name) == line.key_id;
}

void check_note_text(std::string_view text) {
  const auto is_control = [](std::uint8_t byte) { return byte < ' ' && byte != '\n'; };
  if (utf8_prefix_size(text) < text.size() || std::any_of(text.begin(), text.end(), is_control)) {
    throw MismatchError(
        "bad signature: a signed checkpoint is UTF-8 without control characters, and this is not");
  }
}

}  // namespace

Signers::Signers(const std::vector<VerifierKey>& logs, const std::vector<VerifierKey>& witnesses,
                 std::optional<std::uint64_t> quorum) {
  // One file may have the keys of a log and its witnesses, and be given for both.
  const auto is_among = [](const std::vector<VerifierKey>& keys, const VerifierKey& key) {
    return std::any_of(keys.begin(), keys.end(), [&](const VerifierKey& other) {
      return other.public_key == key.public_key;
    });
  };
  std::vector<VerifierKey> only_of_logs;
  for (const VerifierKey& key : logs) {
    if (!is_cosigning(key)) only_of_logs.push_back(key);
    if (!is_cosigning(key) || !is_among(witnesses, key)) signers_.push_back({key, std::nullopt});
  }
  for (const VerifierKey& key : witnesses) {
    if (!is_among(only_of_logs, key)) {
      add_witness(key);
      // The tools of transparency-dev give a witness's key as type 01, and cosign with type 04.
      if (key.type == SignatureType::ed25519)
        add_witness({key.name, SignatureType::cosignature, key.public_key});
    } else if (std::any_of(only_of_logs.begin(), only_of_logs.end(), [&](const VerifierKey& other) {
                 return other.public_key != key.public_key;
               })) {
      throw InputError("{} is given both as one of several logs and as a witness",
                       name_for_people(key));
    }
  }
  if (!witnesses.empty() && witness_names_.empty())
    throw InputError("a log cannot be its own witness");
  if (quorum > witness_names_.size()) {
    throw InputError("a quorum of {} needs more witnesses than {}", *quorum, witness_names_.size());
  }
  quorum_ = static_cast<std::size_t>(quorum.value_or(witness_names_.size()));
}

void Signers::add_witness(const VerifierKey& key) {
  // Neither a second key under one name nor a second name for one key makes another witness.
  const std::size_t number = signers_.size();
  signers_.push_back({key, number});
  witness_names_[number] = name_for_people(key);
  for (const Signer& other : signers_) {
    const bool is_same =
        other.key.public_key == key.public_key || (!key.name.empty() && other.key.name == key.name);
    if (!is_same || other.witness.value_or(number) == number) continue;
    const std::size_t merged = *other.witness;
    witness_names_[number] = witness_names_.extract(merged).mapped();
    for (Signer& signer : signers_) {
      if (signer.witness == merged) signer.witness = number;
    }
  }
}

bool Signers::speaks_for_log(const Signer& signer, const NoteSignature& line,
                             const Checkpoint& checkpoint) const {
  if (signer.witness || signer.key.type == SignatureType::cosignature) return false;
  // An origin need not be its key's name, but one log must not sign for another.
  const auto is_of_origin = [&](const Signer& other) {
    return !other.witness && other.key.name == checkpoint.origin;
  };
  if (checkpoint.is_note() && !signer.key.name.empty() && !is_of_origin(signer) &&
      std::any_of(signers_.begin(), signers_.end(), is_of_origin))
    return false;
  // Logs and witnesses both use ML-DSA, so among other keys only its name tells.
  const auto log_keys = std::count_if(signers_.begin(), signers_.end(),
                                      [](const Signer& other) { return !other.witness; });
  return signer.key.type != SignatureType::ml_dsa || log_keys == 1 ||
         line.name == checkpoint.origin;
}

void Signers::check_for_damaged_signatures(const Checkpoint& checkpoint) const {
  // Such a line has no key ID, so only its name tells whose it is.
  for (const std::string& name : checkpoint.names_of_damaged_signatures) {
    if (std::any_of(signers_.begin(), signers_.end(),
                    [&](const Signer& signer) { return signer.key.name == name; }))
      throw MismatchError("bad signature: that of {} is damaged", printable(name));
  }
}

std::string Signers::check(const Checkpoint& checkpoint) const {
  check_note_text(checkpoint.text);
  check_for_damaged_signatures(checkpoint);
  std::optional<std::string> log;
  bool has_cosignature = false;
  std::map<std::size_t, std::string> absent = witness_names_;
  for (const NoteSignature& line : checkpoint.signatures) {
    for (const Signer& signer : signers_) {
      if (!may_have_made(signer.key, line, checkpoint)) continue;
      if (!signer.key.has_signed(checkpoint, line)) {
        // get-sth does not say whose signature it has.
        if (!checkpoint.is_note()) continue;
        throw MismatchError("bad signature: that of {} does not fit the checkpoint",
                            printable(line.name));
      }
      if (signer.witness) absent.erase(*signer.witness);
      if (speaks_for_log(signer, line, checkpoint)) {
        log = signer.key.name.empty() ? line.name : signer.key.name;
      } else {
        has_cosignature = true;
      }
    }
  }
  if (!log) {
    throw MismatchError(
        "no signature: {} not signed by a log's key that was given{}",
        checkpoint.is_note() ? formatted("the checkpoint of {} is", printable(checkpoint.origin))
                             : "the tree head is",
        has_cosignature ? ", and a witness cannot stand in for the log, nor can another log" : "");
  }

  std::vector<std::string> missing;
  missing.reserve(absent.size());
  for (const auto& [number, name] : absent) missing.push_back(name);
  if (const std::size_t found = witness_names_.size() - missing.size(); found < quorum_) {
    throw MismatchError("too few cosignatures: {} of the {} needed; there is none from {}", found,
                        quorum_, joined(missing, ", "));
  }
  return *log;
}

}  // namespace vkmr
