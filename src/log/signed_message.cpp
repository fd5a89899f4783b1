// What each type of key signs, given a checkpoint and one of its signature lines.

#include "base/base64.hpp"
#include "log/keys.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kTimestampSize = 8;
/// The timestamp, two algorithms and a length.
constexpr std::size_t kRfc6962HeadSize = kTimestampSize + 4;

std::string with_length(const std::string& text) { return static_cast<char>(text.size()) + text; }

std::string size_and_root(const Checkpoint& checkpoint) {
  return big_endian_bytes(checkpoint.size).append(text_of(checkpoint.root));
}

bool has_signed_tree_head(const PublicKey& key, const Checkpoint& checkpoint,
                          const NoteSignature& line) {
  // Only the size and root are signed, so the rest of the text may not vary.
  if (checkpoint.is_note() &&
      checkpoint.signed_text() !=
          formatted("{}\n{}\n{}\n", line.name, checkpoint.size, to_base64(checkpoint.root))) {
    return false;
  }
  const Bytes body = line.body;
  return has_rfc6962_form(line) &&
         body[kTimestampSize + 1] == (key.algorithm() == KeyAlgorithm::rsa ? 1 : 3) &&
         key.has_signed(formatted("{}{}{}{}", '\0', '\1', text_of(body.first(kTimestampSize)),
                                  size_and_root(checkpoint)),
                        body.subspan(kRfc6962HeadSize));
}

}  // namespace

bool has_rfc6962_form(const NoteSignature& line) {
  constexpr std::uint8_t kSha256 = 4;
  const Bytes body = line.body;
  return body.size() > kRfc6962HeadSize && body[kTimestampSize] == kSha256 &&
         big_endian_number(body.subspan(kTimestampSize + 2, 2)) == body.size() - kRfc6962HeadSize;
}

bool VerifierKey::has_signed(const Checkpoint& checkpoint, const NoteSignature& line) const {
  if (type == SignatureType::rfc6962) return has_signed_tree_head(public_key, checkpoint, line);
  if (type == SignatureType::ed25519 || type == SignatureType::ecdsa)
    return public_key.has_signed(checkpoint.signed_text(), line.body, hash);

  if (line.body.size() < kTimestampSize) return false;
  const std::uint64_t seconds = big_endian_number(Bytes(line.body).first(kTimestampSize));
  const Bytes signature = Bytes(line.body).subspan(kTimestampSize);
  if (seconds > INT64_MAX) return false;
  if (type == SignatureType::cosignature) {
    return public_key.has_signed(
        formatted("cosignature/v1\ntime {}\n{}", seconds, checkpoint.signed_text()), signature);
  }
  if (line.name.size() > UINT8_MAX || checkpoint.origin.size() > UINT8_MAX) return false;
  return public_key.has_signed(
      formatted("subtree/v1\n{}{}{}{}{}{}", '\0', with_length(line.name), big_endian_bytes(seconds),
                with_length(checkpoint.origin), big_endian_bytes(0), size_and_root(checkpoint)),
      signature);
}

}  // namespace vkmr
