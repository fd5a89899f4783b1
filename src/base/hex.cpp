#include "base/hex.hpp"

#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {
namespace {

constexpr std::uint8_t kNotHex = 0xff;

// Arithmetic instead of a table, here and below, so that loops vectorise.
constexpr std::uint8_t digit_value(std::uint8_t character) {
  const auto decimal = static_cast<std::uint8_t>(character - '0');
  const auto letter = static_cast<std::uint8_t>((character | 0x20) - 'a');
  const auto otherwise = letter < 6 ? static_cast<std::uint8_t>(letter + 10) : kNotHex;
  return decimal < 10 ? decimal : otherwise;
}

constexpr char digit_of(std::uint8_t nibble) {
  return static_cast<char>(nibble + (nibble < 10 ? '0' : 'a' - 10));
}

}  // namespace

char* write_hex(Bytes bytes, char* out) {
  for (const std::uint8_t byte : bytes) {
    *out++ = digit_of(byte >> 4);
    *out++ = digit_of(byte & 15);
  }
  return out;
}

std::string to_hex(Bytes bytes) {
  std::string text(2 * bytes.size(), '\0');
  write_hex(bytes, text.data());
  return text;
}

std::size_t hex_prefix_size(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size() && digit_value(bytes_of(text)[size]) != kNotHex) ++size;
  return size;
}

bool decode_hex_block(const std::uint8_t* digits, std::uint8_t* out) {
  std::array<std::uint8_t, kHexBlockDigits> nibbles;
  std::uint8_t all_bits = 0;
  for (std::size_t i = 0; i < nibbles.size(); ++i) {
    nibbles[i] = digit_value(digits[i]);
    all_bits |= nibbles[i];
  }
  if (all_bits > 15) return false;
  for (std::size_t i = 0; i < nibbles.size() / 2; ++i) {
    out[i] = static_cast<std::uint8_t>(nibbles[2 * i] << 4 | nibbles[2 * i + 1]);
  }
  return true;
}

std::size_t HexDecoder::feed(Bytes text, std::uint8_t* out) {
  std::size_t written = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (place_ != Place::after && digits_ % 2 == 0 && text.size() - at >= kHexBlockDigits &&
        decode_hex_block(&text[at], out + written)) {
      place_ = Place::inside;
      at += kHexBlockDigits;
      digits_ += kHexBlockDigits;
      written += kHexBlockDigits / 2;
      continue;
    }
    const std::uint8_t character = text[at++];
    const std::uint8_t value = digit_value(character);
    if (is_space(character)) {
      if (place_ == Place::inside) place_ = Place::after;
    } else if (place_ == Place::after) {
      throw InputError("white space inside a hex value, before {}", describe_byte(character));
    } else if (value != kNotHex) {
      place_ = Place::inside;
      if (digits_++ % 2 == 1) out[written++] = static_cast<std::uint8_t>(high_nibble_ << 4 | value);
      high_nibble_ = value;
    } else if ((character | 0x20) == 'x' && digits_ == 1 && high_nibble_ == 0 && !had_prefix_) {
      had_prefix_ = true;
      digits_ = 0;
    } else {
      throw InputError("{} is not a hex digit", describe_byte(character));
    }
  }
  return written;
}

void HexDecoder::finish() const {
  if (digits_ % 2 != 0) throw InputError("odd number of hex digits ({})", digits_);
}

std::vector<std::uint8_t> from_hex(std::string_view text) {
  std::vector<std::uint8_t> bytes(text.size());
  HexDecoder decoder;
  bytes.resize(decoder.feed(bytes_of(text), bytes.data()));
  decoder.finish();
  return bytes;
}

}  // namespace vkmr
