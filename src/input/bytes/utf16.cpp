#include "input/bytes/utf16.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "input/bytes/converted_source.hpp"

namespace vkmr {
void Utf16Decoder::feed(Bytes units, std::vector<std::uint8_t>& out) {
  for (const std::uint32_t byte : units) {
    if (!first_byte_) {
      first_byte_ = byte;
      continue;
    }
    add_unit(order_ == std::endian::big ? *first_byte_ << 8 | byte : byte << 8 | *first_byte_, out);
    first_byte_.reset();
  }
}

void Utf16Decoder::finish() const {
  if (first_byte_ || high_surrogate_) {
    throw InputError("line {}: the UTF-16 text ends in the middle of a character", line_);
  }
}

void Utf16Decoder::add_unit(std::uint32_t unit, std::vector<std::uint8_t>& out) {
  const bool is_low = (unit & 0xfc00) == 0xdc00;
  if (is_low != high_surrogate_.has_value()) {
    throw InputError("line {}: UTF-16 surrogate {:04x} has no partner", line_,
                     high_surrogate_.value_or(unit));
  }
  if (is_low) {
    add_character(0x10000 + ((*high_surrogate_ & 0x3ff) << 10 | (unit & 0x3ff)), out);
    high_surrogate_.reset();
  } else if ((unit & 0xfc00) == 0xd800) {
    high_surrogate_ = unit;
  } else {
    add_character(unit, out);
  }
}

void Utf16Decoder::add_character(std::uint32_t code, std::vector<std::uint8_t>& out) {
  const auto put = [&](std::uint32_t byte) { out.push_back(static_cast<std::uint8_t>(byte)); };
  if (code == '\n') ++line_;
  if (code < 0x80) return put(code);
  int following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  put(0xff80U >> following | code >> 6 * following);
  while (following-- > 0) put(0x80 | (code >> 6 * following & 0x3f));
}

std::unique_ptr<ByteSource> utf16_as_utf8(std::unique_ptr<ByteSource> units, std::endian order) {
  return std::make_unique<ConvertedSource<Utf16Decoder>>(std::move(units), Utf16Decoder(order));
}

}  // namespace vkmr
