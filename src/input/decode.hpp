#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/base64.hpp"
#include "base/hex.hpp"
#include "hash/hasher.hpp"
#include "input/format.hpp"

/// From the text of a line to its record or leaf. Bad text throws InputError, without a line
/// number.
namespace vkmr {

/// The step after hex or base64: checks a hash or a transaction, makes it the leaf or the record in
/// place, and returns its new size.
std::size_t finish_decoding(MutableBytes decoded, Encoding encoding);

/// Writes the record, or the ready-made leaf, of a whole line to `out`, which may be line.data()
/// or earlier. Returns its size, or nothing if the line is blank and those are skipped.
std::optional<std::size_t> decode_line(Bytes line, const InputFormat& format, std::uint8_t* out);

/// Turns one line that arrives in pieces into its leaf, in bounded memory.
class LineHasher {
 public:
  /// Without a `leaf` the line is only checked.
  LineHasher(const InputFormat& format, std::unique_ptr<LeafStream> leaf)
      : format_(format), leaf_(std::move(leaf)) {}

  void feed(Bytes piece);
  /// Nothing if the line is blank and those are skipped.
  std::optional<Digest> finish();

 private:
  void take_decoded(Bytes bytes);

  const InputFormat& format_;
  std::unique_ptr<LeafStream> leaf_;
  HexDecoder hex_;
  Base64Decoder base64_;
  bool has_text_ = false;
  std::vector<std::uint8_t> piece_;
  /// Hashes and transactions can be judged only as a whole.
  std::vector<std::uint8_t> whole_;
};

/// The leaf of a line that decodes to these bytes. Without a hasher they are only checked.
Digest leaf_of_decoded(Bytes decoded, Encoding encoding, const Hasher* hasher);

/// The leaf that a line with this text would have.
Digest leaf_of_line(std::string_view text, Encoding encoding, const Hasher& hasher);

}  // namespace vkmr
