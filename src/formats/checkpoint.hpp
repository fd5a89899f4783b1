#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/json.hpp"
#include "hash/digest.hpp"

namespace vkmr {

inline constexpr std::size_t kMaxCheckpointSize = kMiB;

/// How a signature line begins: an em dash and a space.
inline constexpr std::string_view kSignatureMark = "\xe2\x80\x94 ";

/// A signature line of a checkpoint (c2sp.org/signed-note).
struct NoteSignature {
  std::string name;
  std::uint32_t key_id = 0;
  std::vector<std::uint8_t> body;
};

/// A transparency log's tree head: c2sp.org/tlog-checkpoint, or the reply to RFC 6962's get-sth.
/// Parsing checks no signature.
struct Checkpoint {
  /// The log's name. Empty for get-sth.
  std::string origin;
  std::uint64_t size = 0;
  Digest root{};
  /// The whole checkpoint, signatures included, with LF after each line. Empty for get-sth.
  std::string text;
  /// The well-formed signatures. The one of get-sth has no name or ID, and a body of type 05.
  std::vector<NoteSignature> signatures;
  /// The names on the other signature lines.
  std::vector<std::string> names_of_damaged_signatures;
  /// Whether it came from a log, and ends as no whole checkpoint does.
  bool may_be_cut = false;

  [[nodiscard]] bool is_note() const { return !text.empty(); }
  /// The lines before the signatures.
  [[nodiscard]] std::string_view signed_text() const {
    return std::string_view(text).substr(0, text.find("\n\n") + 1);
  }

  /// Throws MismatchError unless the checkpoint has this size and root.
  void check_tree(std::uint64_t tree_size, const Digest& tree_root) const;
  /// Throws MismatchError if both name their log, and the names differ.
  void check_same_log(const Checkpoint& newer) const;
};

/// A log does not extend what it was before.
class ForkError : public MismatchError {
 public:
  using MismatchError::MismatchError;

  /// The texts of the two checkpoints, as evidence. The earlier is empty if it was not kept.
  std::string earlier;
  std::string later;
};

/// Whether the text has a key that no message may show.
bool is_private_key(std::string_view text);

/// Throws InputError.
Checkpoint parse_checkpoint(std::string_view text);
/// Whether a text with this start is meant as a checkpoint, and not as a proof.
bool starts_as_checkpoint(std::string_view start);

/// The reply of Go's checksum database to /lookup.
struct LookupReply {
  std::uint64_t index = 0;
  std::string record;
  Checkpoint checkpoint;
};

/// Throws InputError.
LookupReply parse_lookup_reply(std::string_view text);

/// A number as checkpoints and tlog proofs write it: decimal, with no leading zero.
std::uint64_t parse_log_number(std::string_view text);
Digest parse_base64_digest(std::string_view text);

// Converters for Json::read.
Digest base64_digest(const Json& value);
/// Takes a number with or without quotes.
std::uint64_t log_number(const Json& value);

/// The eight bytes of a number, as signed messages have them.
std::string big_endian_bytes(std::uint64_t number);

}  // namespace vkmr
