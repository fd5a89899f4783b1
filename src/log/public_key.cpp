#include "log/public_key.hpp"

#ifdef VKMR_HAS_CRYPTO
#include <openssl/evp.h>
#include <openssl/x509.h>
#endif

#include <memory>

#include "base/error.hpp"
#include "os/shared_library.hpp"

namespace vkmr {
#ifdef VKMR_HAS_CRYPTO
namespace {

struct Libcrypto {
  os::SharedLibrary library{"signatures need the libcrypto of OpenSSL 3 or later",
                            {"libcrypto.so.4", "libcrypto.so.3", "libcrypto.3.dylib"}};
  VKMR_FUNCTION_OF(library, d2i_PUBKEY);
  VKMR_FUNCTION_OF(library, EVP_PKEY_free);
  VKMR_FUNCTION_OF(library, EVP_MD_CTX_new);
  VKMR_FUNCTION_OF(library, EVP_MD_CTX_free);
  VKMR_FUNCTION_OF(library, EVP_sha256);
  VKMR_FUNCTION_OF(library, EVP_DigestVerifyInit);
  VKMR_FUNCTION_OF(library, EVP_DigestVerify);
};

}  // namespace

PublicKey::PublicKey(const VerifierKey& key) {
  static const Libcrypto crypto;
  const unsigned char* der = key.der.data();
  const std::shared_ptr<EVP_PKEY> loaded(
      crypto.d2i_PUBKEY(nullptr, &der, static_cast<long>(key.der.size())), crypto.EVP_PKEY_free);
  if (!loaded && key.algorithm == KeyAlgorithm::ml_dsa_44) {
    throw InputError("this is an ML-DSA key (type 06), which needs OpenSSL 3.5 or later");
  }
  if (!loaded) throw InputError("OpenSSL does not accept the key");

  const bool signs_hash =
      key.algorithm == KeyAlgorithm::ecdsa || key.algorithm == KeyAlgorithm::rsa;
  verify_ = [loaded, hash = signs_hash ? crypto.EVP_sha256() : nullptr](Bytes message,
                                                                        Bytes signature) {
    const std::unique_ptr<EVP_MD_CTX, decltype(crypto.EVP_MD_CTX_free)> context(
        crypto.EVP_MD_CTX_new(), crypto.EVP_MD_CTX_free);
    if (!context ||
        crypto.EVP_DigestVerifyInit(context.get(), nullptr, hash, nullptr, loaded.get()) != 1) {
      throw InputError("OpenSSL cannot verify with this key");
    }
    return crypto.EVP_DigestVerify(context.get(), signature.data(), signature.size(),
                                   message.data(), message.size()) == 1;
  };
}
#else
PublicKey::PublicKey(const VerifierKey& /*key*/) {
  throw InputError("this vkmr was built without OpenSSL, so it cannot check signatures");
}
#endif

}  // namespace vkmr
