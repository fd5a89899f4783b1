#pragma once

#include <optional>

#include "formats/checkpoint.hpp"
#include "log/keys.hpp"

namespace vkmr {

/// What a signature line vouches for, in the form that its key signs.
struct SignedMessage {
  std::string message;
  /// A part of the line's body.
  Bytes signature;
};

/// Nothing if the line or the checkpoint cannot be of the key's type.
std::optional<SignedMessage> signed_message(const Checkpoint& checkpoint, const NoteSignature& line,
                                            const VerifierKey& key);

/// Whether the line has the form of a Certificate Transparency log's signature.
bool has_rfc6962_form(const NoteSignature& line);

}  // namespace vkmr
