#pragma once

#include <functional>

#include "log/keys.hpp"

namespace vkmr {

/// A key in OpenSSL's libcrypto, which is loaded for the first one.
class PublicKey {
 public:
  /// Throws InputError if there is no libcrypto, or it does not take the key.
  explicit PublicKey(const VerifierKey& key);

  /// ECDSA and RSA sign the message's SHA-256.
  [[nodiscard]] bool has_signed(Bytes message, Bytes signature) const {
    return verify_(message, signature);
  }

 private:
  std::function<bool(Bytes message, Bytes signature)> verify_;
};

}  // namespace vkmr
