#include "log/public_key.hpp"

#include <array>
#include <memory>

#include "base/error.hpp"
#include "log/libcrypto.hpp"

namespace vkmr {
#ifdef VKMR_HAS_CRYPTO
namespace {

/// libcrypto's names, in the order of KeyAlgorithm.
constexpr std::array kAlgorithmNames{"ED25519", "EC", "RSA", "ML-DSA-44"};

}  // namespace

std::optional<PublicKey> PublicKey::adopt(EVP_PKEY* key) {
  PublicKey adopted;
  adopted.key_.reset(key, crypto().EVP_PKEY_free);
  for (std::size_t i = 0; key != nullptr && i < kAlgorithmNames.size(); ++i) {
    const int size = crypto().i2d_PUBKEY(key, nullptr);
    if (size <= 0 || crypto().EVP_PKEY_is_a(key, kAlgorithmNames[i]) != 1) continue;
    adopted.algorithm_ = static_cast<KeyAlgorithm>(i);
    adopted.der_.resize(static_cast<std::size_t>(size));
    unsigned char* out = adopted.der_.data();
    crypto().i2d_PUBKEY(key, &out);
    return adopted;
  }
  return std::nullopt;
}

std::optional<PublicKey> PublicKey::from_der(Bytes der) {
  const unsigned char* next = der.data();
  auto key = adopt(crypto().d2i_PUBKEY(nullptr, &next, static_cast<long>(der.size())));
  return next == der.data() + der.size() ? key : std::nullopt;
}

std::optional<PublicKey> PublicKey::from_pem(std::string_view& text) {
  const auto source = source_of(text);
  char* name = nullptr;
  char* header = nullptr;
  unsigned char* der = nullptr;
  long size = 0;
  if (!source || crypto().PEM_read_bio(source.get(), &name, &header, &der, &size) != 1)
    return std::nullopt;
  const auto release = [](void* memory) { crypto().CRYPTO_free(memory, "", 0); };
  using Owned = std::unique_ptr<void, decltype(release)>;
  const std::array owned{Owned(name, release), Owned(header, release), Owned(der, release)};
  text.remove_prefix(text.size() - crypto().BIO_ctrl_pending(source.get()));
  return from_der({der, static_cast<std::size_t>(size)});
}

std::optional<PublicKey> PublicKey::from_raw(KeyAlgorithm algorithm, Bytes raw) {
  return adopt(crypto().EVP_PKEY_new_raw_public_key_ex(
      nullptr, kAlgorithmNames[static_cast<std::size_t>(algorithm)], nullptr, raw.data(),
      raw.size()));
}

bool PublicKey::has_signed(std::string_view message, Bytes signature, const char* hash) const {
  const bool signs_hash = algorithm_ == KeyAlgorithm::ecdsa || algorithm_ == KeyAlgorithm::rsa;
  const auto context = new_signature_context();
  if (!context ||
      crypto().EVP_DigestVerifyInit_ex(context.get(), nullptr, signs_hash ? hash : nullptr, nullptr,
                                       nullptr, key_.get(), nullptr) != 1) {
    throw InputError("OpenSSL cannot verify with this key");
  }
  return crypto().EVP_DigestVerify(context.get(), signature.data(), signature.size(),
                                   bytes_of(message).data(), message.size()) == 1;
}
#else
std::optional<PublicKey> PublicKey::adopt(evp_pkey_st* /*key*/) {
  throw InputError("this vkmr was built without OpenSSL, so it cannot check signatures");
}
std::optional<PublicKey> PublicKey::from_der(Bytes) { return adopt(nullptr); }
std::optional<PublicKey> PublicKey::from_pem(std::string_view&) { return adopt(nullptr); }
std::optional<PublicKey> PublicKey::from_raw(KeyAlgorithm, Bytes) { return adopt(nullptr); }
bool PublicKey::has_signed(std::string_view, Bytes, const char*) const { return false; }
#endif

}  // namespace vkmr
