#include "log/keys.hpp"

#include "base/base64.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "formats/json.hpp"
#include "formats/text_file.hpp"
#include "hash/sha256/messages.hpp"
#include "os/file.hpp"

namespace vkmr {
namespace {

using Keys = std::vector<VerifierKey>;

/// What stands before the raw key in the DER of Ed25519 or ML-DSA-44.
std::vector<std::uint8_t> der_prefix(KeyAlgorithm algorithm) {
  return from_hex(algorithm == KeyAlgorithm::ed25519
                      ? "302a300506032b6570032100"
                      : "30820532300b06096086480165030403110382052100");
}

/// By the object identifier near its start. libcrypto judges the rest.
std::optional<KeyAlgorithm> algorithm_of(Bytes der) {
  using enum KeyAlgorithm;
  const std::string_view bytes = text_of(der);
  for (const auto& [algorithm, raw_size] : {std::pair{ed25519, 32U}, {ml_dsa_44, 1312U}}) {
    const std::vector<std::uint8_t> prefix = der_prefix(algorithm);
    if (bytes.size() == prefix.size() + raw_size && bytes.starts_with(text_of(prefix)))
      return algorithm;
  }
  for (const auto& [algorithm, identifier] :
       {std::pair{ecdsa, "06072a8648ce3d0201"}, {rsa, "06092a864886f70d010101"}}) {
    if (bytes.starts_with('\x30') && bytes.find(text_of(from_hex(identifier))) <= 6)
      return algorithm;
  }
  return std::nullopt;
}

std::vector<SignatureType> types_of(KeyAlgorithm algorithm) {
  using enum SignatureType;
  if (algorithm == KeyAlgorithm::ed25519) return {ed25519, cosignature};
  if (algorithm == KeyAlgorithm::ecdsa) return {ecdsa, rfc6962};
  return {algorithm == KeyAlgorithm::rsa ? rfc6962 : ml_dsa};
}

Keys bare_keys(Bytes der) {
  const std::optional<KeyAlgorithm> algorithm = algorithm_of(der);
  if (!algorithm) throw InputError("not a public key of Ed25519, ECDSA, RSA or ML-DSA-44");
  Keys keys;
  for (const SignatureType type : types_of(*algorithm))
    keys.push_back({"", type, *algorithm, {der.begin(), der.end()}});
  return keys;
}

constexpr std::size_t kIdDigits = 8;

/// NAME+ID+KEY.
bool is_verifier_key(std::string_view line) {
  const std::size_t plus = line.find('+');
  return plus > 0 && plus != std::string_view::npos &&
         hex_prefix_size(line.substr(plus + 1)) == kIdDigits &&
         line.substr(plus + 1 + kIdDigits).starts_with('+');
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
  const std::vector<std::uint8_t> id = from_hex(line.substr(name.size() + 1, kIdDigits));
  const std::vector<std::uint8_t> typed = key_bytes(line.substr(name.size() + kIdDigits + 2));
  if (typed.empty()) throw InputError("the verifier key is cut short");
  const auto type = static_cast<SignatureType>(typed.front());
  std::vector<std::uint8_t> der;
  if (type == SignatureType::ed25519 || type == SignatureType::cosignature) {
    der = der_prefix(KeyAlgorithm::ed25519);
  } else if (type == SignatureType::ml_dsa) {
    der = der_prefix(KeyAlgorithm::ml_dsa_44);
  } else if (type != SignatureType::ecdsa && type != SignatureType::rfc6962) {
    throw InputError("the key has type {:02x}; vkmr knows 01, 02, 04, 05 and 06", typed.front());
  }
  der.insert(der.end(), typed.begin() + 1, typed.end());
  for (VerifierKey& key : algorithm_of(der) ? bare_keys(der) : Keys()) {
    key.name = name;
    if (key.type == type && key.id_under(name) == load_big_endian(id.data())) return key;
  }
  throw InputError("the verifier key is damaged: its name, ID and key do not fit together");
}

Keys keys_of_lines(Lines lines) {
  Keys keys;
  const auto add = [&](const Keys& more) { keys.insert(keys.end(), more.begin(), more.end()); };
  while (!lines.done()) {
    const std::string_view line = trimmed(lines.next());
    if (line.empty() || line.starts_with('#')) continue;
    if (is_verifier_key(line)) {
      keys.push_back(parse_verifier_key(line));
    } else if (line == "-----BEGIN PUBLIC KEY-----") {
      std::string base64;
      while (!lines.done() && !trimmed(lines.rest()).starts_with('-'))
        base64 += trimmed(lines.next());
      lines.next();
      add(bare_keys(key_bytes(base64)));
    } else {
      // `base64` wraps its lines.
      std::string base64(line);
      const std::size_t width = line.size();
      while ((width == 64 || width == 76) && base64.size() % width == 0 && !base64.ends_with('=') &&
             !lines.done()) {
        base64 += trimmed(lines.next());
      }
      add(bare_keys(key_bytes(base64)));
    }
  }
  return keys;
}

Keys keys_of_trusted_root(const Json& root) {
  Keys keys;
  for (const Json& log : root.read("tlogs", &Json::elements)) {
    std::string_view name = log.read("baseUrl", &Json::string);
    if (const std::size_t scheme = name.find("://"); scheme != std::string_view::npos)
      name.remove_prefix(scheme + 3);
    while (name.ends_with('/')) name.remove_suffix(1);
    const auto der = log.read("publicKey", [](const Json& key) {
      return key_bytes(key.read("rawBytes", &Json::string));
    });
    // A log with another kind of key must not keep the others from being checked.
    const std::optional<KeyAlgorithm> algorithm = algorithm_of(der);
    if (name.empty() || (algorithm != KeyAlgorithm::ed25519 && algorithm != KeyAlgorithm::ecdsa))
      continue;
    keys.push_back({std::string(name), types_of(*algorithm).front(), *algorithm, der});
  }
  return keys;
}

bool is_private(std::string_view text) {
  return text.find("PRIVATE+KEY+") != std::string_view::npos ||
         text.find("PRIVATE KEY-----") != std::string_view::npos;
}

bool is_key_itself(const std::string& text) {
  constexpr std::size_t kShortestBase64 = 59;
  const bool is_base64 = text.size() >= kShortestBase64 && text.starts_with('M') &&
                         text.find_first_of("._-") == std::string::npos;
  const bool looks_so = is_private(text) || is_verifier_key(text) || is_base64 ||
                        text.find('\n') != std::string::npos;
  return looks_so && !os::is_regular_file(text);
}

}  // namespace

std::uint32_t VerifierKey::id_under(std::string_view signer) const {
  const Digest of_der = sha256::hash(der);
  if (type == SignatureType::ecdsa) return load_big_endian(of_der.data());
  const Bytes key = type == SignatureType::rfc6962
                        ? Bytes(of_der)
                        : Bytes(der).subspan(der_prefix(algorithm).size());
  return load_big_endian(
      sha256::hash(bytes_of(formatted("{}\n{}{}", signer, static_cast<char>(type), text_of(key))))
          .data());
}

std::vector<VerifierKey> parse_keys(std::string_view text) {
  check_size(text, kMaxKeysSize, "file of keys");
  if (is_private(text)) throw InputError("this is a private key; give the public one");
  if (algorithm_of(bytes_of(text))) return bare_keys(bytes_of(text));
  Lines lines(text);
  Keys keys = lines.rest().starts_with('{') ? keys_of_trusted_root(Json::parse(lines.rest()))
                                            : keys_of_lines(lines);
  if (keys.empty()) throw InputError("it has no key of a log");
  return keys;
}

std::vector<VerifierKey> load_keys(const std::string& keys_or_path) {
  if (is_key_itself(keys_or_path)) return parse_keys(keys_or_path);
  return at_place(keys_or_path, [&] { return parse_keys(read_up_to(keys_or_path, kMaxKeysSize)); });
}

}  // namespace vkmr
