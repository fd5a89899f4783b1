#pragma once

#include <string>
#include <vector>

#include "formats/checkpoint.hpp"
#include "log/public_key.hpp"

namespace vkmr {

/// The kinds of signature on a checkpoint, with their numbers in c2sp.org/signed-note.
enum class SignatureType : std::uint8_t {
  ed25519 = 1,
  ecdsa = 2,
  cosignature = 4,
  rfc6962 = 5,
  ml_dsa = 6
};

/// The length of the ID in NAME+ID+KEY.
inline constexpr std::size_t kKeyIdDigits = 8;

/// A public key, for one type of signature.
struct VerifierKey {
  /// Empty for a bare public key, which fits a signature under any name.
  std::string name;
  SignatureType type;
  PublicKey public_key;
  /// What a signature of type 02 is made over, by its name in libcrypto.
  const char* hash = "SHA256";
  /// Whether it fits a signature under any name, although it has one.
  bool ignores_names = false;

  /// The key ID that this key's signatures carry when they are made under that name.
  [[nodiscard]] std::uint32_t id_under(std::string_view signer) const;
  /// Whether the line has this key's valid signature of the checkpoint.
  [[nodiscard]] bool has_signed(const Checkpoint& checkpoint, const NoteSignature& line) const;
};

/// Whether the line has the form of a Certificate Transparency log's signature.
bool has_rfc6962_form(const NoteSignature& line);

/// Reads verifier keys, public keys in PEM, base64 or DER, or Sigstore's trusted_root.json. A bare
/// public key stands once for each type that it can sign. Throws InputError if there is none. Its
/// messages never show the text, which might be a secret.
std::vector<VerifierKey> parse_keys(std::string_view text);

/// Takes the text of the keys, or the name of a file that has them.
std::vector<VerifierKey> load_keys(const std::string& keys_or_path);

}  // namespace vkmr
