#pragma once

#include <memory>
#include <optional>
#include <string>

#include "log/public_key.hpp"

namespace vkmr {

/// An Ed25519 key that signs through libcrypto. All calls throw InputError if there is none.
class PrivateKey {
 public:
  // These give nothing unless libcrypto reads such a key without a password.
  static std::optional<PrivateKey> from_pem(std::string_view text);
  static std::optional<PrivateKey> from_seed(Bytes seed);

  [[nodiscard]] PublicKey public_key() const;
  [[nodiscard]] std::string signature_of(std::string_view message) const;

 private:
  PrivateKey() = default;
  /// Owns `key`, which may be null.
  static std::optional<PrivateKey> adopt(evp_pkey_st* key);

  std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace vkmr
