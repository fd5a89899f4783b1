#pragma once

#include <bit>
#include <memory>
#include <optional>
#include <vector>

#include "input/bytes/byte_source.hpp"

namespace vkmr {

/// Converts UTF-16 text that arrives in pieces, after its byte order mark, to UTF-8.
class Utf16Decoder {
 public:
  explicit Utf16Decoder(std::endian order) : order_(order) {}

  /// Appends to `out`. Throws InputError at a surrogate without a partner.
  void feed(Bytes piece, std::vector<std::uint8_t>& out);
  /// Throws InputError if the text ends within a character.
  void finish() const;

 private:
  std::endian order_;
  // A piece may end within a unit, or between the two units of a surrogate pair.
  std::optional<std::uint8_t> first_byte_;
  std::u16string units_;
  std::uint64_t line_ = 1;
};

/// Returns a source that gives the UTF-16 text of `units` in UTF-8.
std::unique_ptr<ByteSource> utf16_as_utf8(std::unique_ptr<ByteSource> units, std::endian order);

}  // namespace vkmr
