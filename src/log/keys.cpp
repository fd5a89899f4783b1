#include "log/keys.hpp"

#include <algorithm>
#include "base/base64.hpp"
#include "base/hex.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "formats/text_file.hpp"
#include "hash/sha256/stream.hpp"
#include "os/file.hpp"

namespace vkmr {
namespace {

using Keys = std::vector<VerifierKey>;

constexpr std::size_t kMaxKeysSize = kMiB;
constexpr std::string_view kMlDsaNeed = "an ML-DSA key (type 06), which needs OpenSSL 3.5 or later";

std::vector<SignatureType> types_of(KeyAlgorithm algorithm) {
  using enum SignatureType;
  if (algorithm == KeyAlgorithm::ed25519) return {ed25519, cosignature};
  if (algorithm == KeyAlgorithm::ecdsa) return {ecdsa, rfc6962};
  return {algorithm == KeyAlgorithm::rsa ? rfc6962 : ml_dsa};
}

Keys bare_keys(const std::optional<PublicKey>& key) {
  if (!key) throw InputError("not a public key of Ed25519, ECDSA or RSA; it may be {}", kMlDsaNeed);
  Keys keys;
  for (const SignatureType type : types_of(key->algorithm())) keys.push_back({"", type, *key});
  return keys;
}

/// Whether the line has the form NAME+ID+KEY.
bool is_verifier_key(std::string_view line) {
  const std::size_t plus = line.find('+');
  return plus > 0 && plus != std::string_view::npos &&
         hex_prefix_size(line.substr(plus + 1)) == kKeyIdDigits &&
         line.substr(plus + 1 + kKeyIdDigits).starts_with('+');
}

std::vector<std::uint8_t> key_bytes(std::string_view base64) {
  try {
    return from_base64(base64);
  } catch (const InputError&) {
    throw InputError(
        "expected a verifier key, a public key in PEM or base64, or a trusted_root.json");
  }
}

VerifierKey parse_verifier_key(std::string_view line) {
  const std::string_view name = line.substr(0, line.find('+'));
  const std::vector<std::uint8_t> id = from_hex(line.substr(name.size() + 1, kKeyIdDigits));
  const std::vector<std::uint8_t> typed = key_bytes(line.substr(name.size() + kKeyIdDigits + 2));
  if (typed.empty()) throw InputError("the verifier key is cut short");
  const auto type = static_cast<SignatureType>(typed.front());
  const Bytes body = Bytes(typed).subspan(1);
  std::optional<PublicKey> found;
  if (type == SignatureType::ed25519 || type == SignatureType::cosignature) {
    found = PublicKey::from_raw(KeyAlgorithm::ed25519, body);
  } else if (type == SignatureType::ml_dsa) {
    found = PublicKey::from_raw(KeyAlgorithm::ml_dsa_44, body);
    if (!found) throw InputError("{} is damaged, or is {}", printable(name), kMlDsaNeed);
  } else if (type == SignatureType::ecdsa || type == SignatureType::rfc6962) {
    found = PublicKey::from_der(body);
  } else {
    throw InputError("the key has type {:02x}; vkmr knows 01, 02, 04, 05 and 06", typed.front());
  }
  for (VerifierKey& key : found ? bare_keys(found) : Keys()) {
    key.name = name;
    if (key.type == type && key.id_under(name) == load_big_endian(id.data())) return key;
  }
  throw InputError("the verifier key is damaged: its name, ID and key do not fit together");
}

/// The line without quotes, and without a comment at its end.
std::string_view key_in(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with('#')) return "";
  return unquoted(trimmed(line.substr(0, std::min(line.find(" #"), line.find("\t#")))));
}

/// Takes one line, or all those of a key that has several.
Keys take_keys(Lines& lines) {
  std::string_view rest = lines.rest();
  const std::string_view line = key_in(lines.next());
  if (line.empty()) return {};
  if (is_verifier_key(line)) return {parse_verifier_key(line)};
  if (line.starts_with("-----BEGIN")) {
    const std::optional<PublicKey> key = PublicKey::from_pem(rest);
    lines = Lines(rest);
    return bare_keys(key);
  }
  // `base64` wraps its lines.
  std::string base64(line);
  const std::size_t width = line.size();
  while ((width == 64 || width == 76) && base64.size() % width == 0 && !base64.ends_with('=') &&
         !lines.done()) {
    base64 += key_in(lines.next());
  }
  return bare_keys(PublicKey::from_der(key_bytes(base64)));
}

Keys keys_of_lines(std::string_view text) {
  Keys keys;
  for (Lines lines(text); !lines.done();) {
    const char* const start = lines.rest().data();
    try {
      const Keys more = take_keys(lines);
      keys.insert(keys.end(), more.begin(), more.end());
    } catch (InputError& error) {
      if (text.find('\n') == std::string_view::npos) throw;
      error.add_place(formatted("line {}", std::count(text.data(), start, '\n') + 1));
      error.set_hint("a line that is no key must begin with #");
      throw;
    }
  }
  return keys;
}

const char* hash_in(const Json& public_key) {
  const std::string_view details =
      public_key.has("keyDetails") ? public_key.read("keyDetails", &Json::string) : "";
  return details.ends_with("SHA_384")   ? "SHA384"
         : details.ends_with("SHA_512") ? "SHA512"
                                        : "SHA256";
}

Keys keys_of_trusted_root(const Json& root) {
  Keys keys;
  for (const Json& log : root.read("tlogs", &Json::elements)) {
    std::string_view name = log.read("baseUrl", &Json::string);
    if (const std::size_t scheme = name.find("://"); scheme != std::string_view::npos)
      name.remove_prefix(scheme + 3);
    while (name.ends_with('/')) name.remove_suffix(1);
    const std::optional<PublicKey> key = log.read("publicKey", [](const Json& json) {
      return PublicKey::from_der(key_bytes(json.read("rawBytes", &Json::string)));
    });
    // A log with another kind of key must not keep the others from being checked.
    if (!key || name.empty()) continue;
    const SignatureType type = types_of(key->algorithm()).front();
    // Rekor v1's verifier ignores the signer's name. For v2, sigstore-go expects the host alone.
    const std::string_view host = name.substr(0, name.find_first_of(":/"));
    if (type == SignatureType::ecdsa)
      keys.push_back(
          {std::string(name), type, *key, log.read("publicKey", hash_in), /*ignores_names=*/true});
    if (type != SignatureType::ed25519) continue;
    keys.push_back({std::string(name), type, *key});
    if (host != name) keys.push_back({std::string(host), type, *key});
  }
  return keys;
}

bool is_key_itself(const std::string& text) {
  constexpr std::size_t kShortestBase64 = 59;
  const bool is_base64 = text.size() >= kShortestBase64 && text.starts_with('M') &&
                         text.find_first_of("._-") == std::string::npos;
  const bool looks_so = is_private_key(text) || is_verifier_key(text) || is_base64 ||
                        text.find('\n') != std::string::npos;
  return looks_so && !os::is_regular_file(text);
}

}  // namespace

std::uint32_t VerifierKey::id_under(std::string_view signer) const {
  const Digest of_der = sha256::hash(public_key.der());
  if (type == SignatureType::ecdsa) return load_big_endian(of_der.data());
  const Bytes key = type == SignatureType::rfc6962 ? Bytes(of_der) : public_key.raw();
  return load_big_endian(
      sha256::hash(bytes_of(formatted("{}\n{}{}", signer, static_cast<char>(type), text_of(key))))
          .data());
}

std::vector<VerifierKey> parse_keys(std::string_view text) {
  check_size(text, kMaxKeysSize, "file of keys");
  if (is_private_key(text)) throw InputError("this is a private key; give the public one");
  if (const auto key = PublicKey::from_der(bytes_of(text))) return bare_keys(key);
  const Lines lines(text);
  Keys keys = lines.rest().starts_with('{') ? keys_of_trusted_root(Json::parse(lines.rest()))
                                            : keys_of_lines(text);
  if (keys.empty()) throw InputError("it has no key of a log");
  return keys;
}

std::vector<VerifierKey> load_keys(const std::string& keys_or_path) {
  if (is_key_itself(keys_or_path)) return parse_keys(keys_or_path);
  return at_place(keys_or_path, [&] { return parse_keys(read_up_to(keys_or_path, kMaxKeysSize)); });
}

}  // namespace vkmr
