#include "log/checkpoint_signer.hpp"

#include <utility>

#include "base/base64.hpp"
#include "base/text.hpp"
#include "formats/text_file.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kNoteKeyMark = "PRIVATE+KEY+";
constexpr std::size_t kMaxKeyFileSize = 64 * kKiB;

/// Takes the base64 of a type and a seed.
std::optional<PrivateKey> key_of_note(std::string_view base64) {
  std::vector<std::uint8_t> typed;
  try {
    typed = from_base64(base64);
  } catch (const InputError&) {
    // Its message would show a part of the key.
  }
  if (typed.empty() || SignatureType{typed.front()} != SignatureType::ed25519) return std::nullopt;
  return PrivateKey::from_seed(Bytes(typed).subspan(1));
}

bool is_plain_line(std::string_view text) {
  return !text.empty() && printable(text) == text && trimmed(text) == text;
}

/// Notes forbid every space of Unicode in a name, so only ASCII is taken.
bool is_key_name(std::string_view name) {
  return !name.empty() && percent_encoded(name, "+") == name;
}

}  // namespace

CheckpointSigner::CheckpointSigner(PrivateKey key, std::string name, std::string origin)
    : key_(std::move(key)),
      verifier_{std::move(name), SignatureType::ed25519, key_.public_key()},
      origin_(std::move(origin)) {
  if (!is_plain_line(origin_) || !is_key_name(verifier_.name) || is_private_key(origin_)) {
    throw InputError("the log's name must be like example.com/audit: ASCII without spaces, + or %");
  }
}

CheckpointSigner CheckpointSigner::load(const std::string& key_file,
                                        const std::optional<std::string>& origin) {
  if (is_private_key(key_file))
    throw InputError("give the name of a file with the key; other users can see a command line");
  const std::string text = read_up_to(key_file, kMaxKeyFileSize);
  if (const std::size_t mark = text.find(kNoteKeyMark); mark != std::string::npos) {
    const std::size_t begin = mark + kNoteKeyMark.size();
    const std::string line = text.substr(begin, text.find_first_of(" \t\r\n\"'", begin) - begin);
    const std::string name = line.substr(0, line.find('+'));
    const std::size_t key_at = std::min(name.size() + kKeyIdDigits + 2, line.size());
    if (std::optional<PrivateKey> key = key_of_note(line.substr(key_at))) {
      CheckpointSigner signer(std::move(*key), name, origin.value_or(name));
      if (signer.verifier_key().starts_with(line.substr(0, key_at))) return signer;
    }
    throw InputError("the note's key is damaged: its name, ID and key do not fit together");
  }

  std::optional<PrivateKey> key = PrivateKey::from_pem(text);
  if (!key) {
    throw with_hint(InputError("it has no Ed25519 private key in PEM, or that needs a password"),
                    "`openssl genpkey -algorithm ed25519 -out FILE` makes one");
  }
  if (!origin) throw InputError("a key in PEM has no name, so it needs --origin");
  return {std::move(*key), *origin, *origin};
}

std::string CheckpointSigner::verifier_key() const {
  return formatted("{}+{:08x}+{}", verifier_.name, verifier_.id_under(verifier_.name),
                   to_base64(bytes_of(formatted("{}{}", static_cast<char>(verifier_.type),
                                                text_of(verifier_.public_key.raw())))));
}

std::string CheckpointSigner::checkpoint_of(std::uint64_t size, const Digest& root) const {
  const std::string text = formatted("{}\n{}\n{}\n", origin_, size, to_base64(root));
  const std::string signature = big_endian_bytes(verifier_.id_under(verifier_.name))
                                    .substr(4)
                                    .append(key_.signature_of(text));
  return formatted("{}\n{}{} {}\n", text, kSignatureMark, verifier_.name,
                   to_base64(bytes_of(signature)));
}

}  // namespace vkmr
