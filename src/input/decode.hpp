#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/base64.hpp"
#include "base/hex.hpp"
#include "hash/hasher.hpp"
#include "spec/spec.hpp"

/// From a line's text to its record or leaf. Bad text throws InputError, without a line number.
namespace vkmr {

/// The step after hex or base64: checks a hash or a transaction, makes it the leaf or the record in
/// place, and returns its new size.
std::size_t finish_decoding(MutableBytes decoded, Encoding encoding);

/// Writes the record, or the ready-made leaf, of a whole line to `out`, which may be line.data()
/// or earlier. Returns its size, or nothing if the line is blank and those are skipped.
std::optional<std::size_t> decode_line(Bytes line, const Spec& spec, std::uint8_t* out);

/// Decodes one line that arrives in pieces, in bounded memory. What it returns is valid until the
/// next call, or may be the piece itself.
class LineDecoder {
 public:
  explicit LineDecoder(const Spec& spec) : spec_(spec) {}

  /// The next bytes of the record, as far as they are known.
  Bytes feed(Bytes piece);
  /// The rest of the record, or all of a ready-made leaf. Nothing if the line is blank and those
  /// are skipped.
  std::optional<Bytes> finish();

 private:
  Bytes hold_hash_line(Bytes piece);

  const Spec& spec_;
  HexDecoder hex_;
  Base64Decoder base64_;
  bool has_text_ = false;
  std::vector<std::uint8_t> piece_;
  /// Hashes and transactions can be judged only as a whole.
  std::vector<std::uint8_t> whole_;
};

/// The leaf of a line that decodes to these bytes; for a block, of a transaction or a txid.
/// Without a hasher they are only checked.
Digest leaf_of_decoded(Bytes decoded, Encoding encoding, const Hasher* hasher);

/// The ready-made leaf that a line of a list of hashes or txids holds.
Digest leaf_in_line(std::string_view text, Encoding encoding);

}  // namespace vkmr
