#include "log/private_key.hpp"

#include <array>

#include "base/error.hpp"
#include "log/libcrypto.hpp"

namespace vkmr {
#ifdef VKMR_HAS_CRYPTO
std::optional<PrivateKey> PrivateKey::adopt(EVP_PKEY* key) {
  PrivateKey adopted;
  adopted.key_.reset(key, crypto().EVP_PKEY_free);
  if (key == nullptr || crypto().EVP_PKEY_is_a(key, "ED25519") != 1) return std::nullopt;
  return adopted;
}

std::optional<PrivateKey> PrivateKey::from_pem(std::string_view text) {
  // Without this, libcrypto would ask for a password on the terminal.
  pem_password_cb* const no_password = [](char*, int, int, void*) { return -1; };
  return adopt(
      crypto().PEM_read_bio_PrivateKey(source_of(text).get(), nullptr, no_password, nullptr));
}

std::optional<PrivateKey> PrivateKey::from_seed(Bytes seed) {
  return adopt(crypto().EVP_PKEY_new_raw_private_key_ex(nullptr, "ED25519", nullptr, seed.data(),
                                                        seed.size()));
}

PublicKey PrivateKey::public_key() const {
  std::array<std::uint8_t, 32> raw{};
  std::size_t size = raw.size();
  if (crypto().EVP_PKEY_get_raw_public_key(key_.get(), raw.data(), &size) != 1)
    throw InputError("OpenSSL cannot derive the public key");
  return PublicKey::from_raw(KeyAlgorithm::ed25519, raw).value();
}

std::string PrivateKey::signature_of(std::string_view message) const {
  std::array<std::uint8_t, 64> signature{};
  std::size_t size = signature.size();
  const auto context = new_signature_context();
  if (!context ||
      crypto().EVP_DigestSignInit(context.get(), nullptr, nullptr, nullptr, key_.get()) != 1 ||
      crypto().EVP_DigestSign(context.get(), signature.data(), &size, bytes_of(message).data(),
                              message.size()) != 1)
    throw InputError("OpenSSL cannot sign with this key");
  return std::string(text_of(signature));
}
#else
std::optional<PrivateKey> PrivateKey::adopt(evp_pkey_st* /*key*/) {
  throw InputError("this vkmr was built without OpenSSL, so it cannot sign");
}
std::optional<PrivateKey> PrivateKey::from_pem(std::string_view) { return adopt(nullptr); }
std::optional<PrivateKey> PrivateKey::from_seed(Bytes) { return adopt(nullptr); }
PublicKey PrivateKey::public_key() const { return PublicKey::from_der({}).value(); }
std::string PrivateKey::signature_of(std::string_view) const { return ""; }
#endif

}  // namespace vkmr
