#pragma once

#include <optional>
#include <string>

#include "log/keys.hpp"
#include "log/private_key.hpp"

namespace vkmr {

/// Makes the checkpoints of one log, as c2sp.org/tlog-checkpoint has them.
class CheckpointSigner {
 public:
  /// The file has an Ed25519 key in PEM, or a note's private key. Only the latter has a name, which
  /// is also the default origin. Throws InputError. No message has the file's text or its name,
  /// since a key may have been given in its place.
  static CheckpointSigner load(const std::string& key_file,
                               const std::optional<std::string>& origin);

  /// The line NAME+ID+KEY, with which others check the signatures.
  [[nodiscard]] std::string verifier_key() const;
  [[nodiscard]] std::string checkpoint_of(std::uint64_t size, const Digest& root) const;

 private:
  CheckpointSigner(PrivateKey key, std::string name, std::string origin);

  PrivateKey key_;
  VerifierKey verifier_;
  std::string origin_;
};

}  // namespace vkmr
