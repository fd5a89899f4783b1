#pragma once

#ifdef VKMR_HAS_CRYPTO
#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <memory>

#include "base/bytes.hpp"
#include "os/shared_library.hpp"

namespace vkmr {

struct Libcrypto {
  os::SharedLibrary library{"signatures need the libcrypto of OpenSSL 3 or later",
                            {"libcrypto.so.4", "libcrypto.so.3", "libcrypto.3.dylib"}};
  VKMR_FUNCTION_OF(library, BIO_new_mem_buf);
  VKMR_FUNCTION_OF(library, BIO_ctrl_pending);
  VKMR_FUNCTION_OF(library, BIO_free);
  VKMR_FUNCTION_OF(library, CRYPTO_free);
  VKMR_FUNCTION_OF(library, PEM_read_bio);
  VKMR_FUNCTION_OF(library, d2i_PUBKEY);
  VKMR_FUNCTION_OF(library, i2d_PUBKEY);
  VKMR_FUNCTION_OF(library, EVP_PKEY_new_raw_public_key_ex);
  VKMR_FUNCTION_OF(library, EVP_PKEY_is_a);
  VKMR_FUNCTION_OF(library, EVP_PKEY_free);
  VKMR_FUNCTION_OF(library, EVP_MD_CTX_new);
  VKMR_FUNCTION_OF(library, EVP_MD_CTX_free);
  VKMR_FUNCTION_OF(library, PEM_read_bio_PrivateKey);
  VKMR_FUNCTION_OF(library, EVP_PKEY_new_raw_private_key_ex);
  VKMR_FUNCTION_OF(library, EVP_PKEY_get_raw_public_key);
  VKMR_FUNCTION_OF(library, EVP_DigestSignInit);
  VKMR_FUNCTION_OF(library, EVP_DigestSign);
  VKMR_FUNCTION_OF(library, EVP_DigestVerifyInit_ex);
  VKMR_FUNCTION_OF(library, EVP_DigestVerify);
};

/// Throws InputError if there is no libcrypto.
inline const Libcrypto& crypto() {
  static const Libcrypto loaded;
  return loaded;
}

inline std::unique_ptr<BIO, int (*)(BIO*)> source_of(std::string_view text) {
  return {crypto().BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), crypto().BIO_free};
}

inline std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> new_signature_context() {
  return {crypto().EVP_MD_CTX_new(), crypto().EVP_MD_CTX_free};
}

}  // namespace vkmr
#endif
