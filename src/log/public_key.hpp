#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

/// OpenSSL's EVP_PKEY.
struct evp_pkey_st;

namespace vkmr {

enum class KeyAlgorithm { ed25519, ecdsa, rsa, ml_dsa_44 };

/// A key in OpenSSL's libcrypto, which is loaded when the first key is read. All calls throw
/// InputError if there is no libcrypto.
class PublicKey {
 public:
  // These give nothing unless libcrypto reads a public key of one of the algorithms above.
  /// From a SubjectPublicKeyInfo.
  static std::optional<PublicKey> from_der(Bytes der);
  /// Takes the first block of `text`, and leaves the rest.
  static std::optional<PublicKey> from_pem(std::string_view& text);
  static std::optional<PublicKey> from_raw(KeyAlgorithm algorithm, Bytes raw);

  [[nodiscard]] KeyAlgorithm algorithm() const { return algorithm_; }
  [[nodiscard]] Bytes der() const { return der_; }
  /// Only Ed25519 and ML-DSA have raw keys. They have a fixed size, and end the DER.
  [[nodiscard]] Bytes raw() const {
    return der().last(algorithm_ == KeyAlgorithm::ed25519 ? 32 : 1312);
  }

  /// ECDSA and RSA sign a hash of the message, which has this name in libcrypto.
  [[nodiscard]] bool has_signed(std::string_view message, Bytes signature,
                                const char* hash = "SHA256") const;

  bool operator==(const PublicKey& other) const { return der_ == other.der_; }

 private:
  PublicKey() = default;
  /// Owns `key`, which may be null.
  static std::optional<PublicKey> adopt(evp_pkey_st* key);

  std::shared_ptr<evp_pkey_st> key_;
  KeyAlgorithm algorithm_{};
  std::vector<std::uint8_t> der_;
};

}  // namespace vkmr
