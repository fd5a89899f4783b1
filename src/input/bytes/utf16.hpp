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
  void feed(Bytes units, std::vector<std::uint8_t>& out);
  /// Throws InputError if the text ends within a character.
  void finish() const;

 private:
  void add_unit(std::uint32_t unit, std::vector<std::uint8_t>& out);
  void add_character(std::uint32_t code, std::vector<std::uint8_t>& out);

  std::endian order_;
  std::optional<std::uint32_t> first_byte_;
  std::optional<std::uint32_t> high_surrogate_;
  std::uint64_t line_ = 1;
};

/// `units` through a Utf16Decoder.
std::unique_ptr<ByteSource> utf16_as_utf8(std::unique_ptr<ByteSource> units, std::endian order);

}  // namespace vkmr
