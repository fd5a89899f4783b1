#include "base/base64.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kAlphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::uint8_t kNotADigit = 0xff;

constexpr auto kDigitValues = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(kNotADigit);
  for (std::size_t i = 0; i < kAlphabet.size(); ++i) {
    values[static_cast<std::uint8_t>(kAlphabet[i])] = static_cast<std::uint8_t>(i);
  }
  return values;
}();

/// Decodes whole groups of four digits until one holds something else; returns how many.
std::size_t decode_groups(Bytes text, std::uint8_t* out) {
  std::size_t groups = 0;
  for (; text.size() >= 4; text = text.subspan(4), ++groups) {
    std::uint32_t group = 0;
    std::uint8_t all_bits = 0;
    for (std::size_t i = 0; i < 4; ++i) {
      group = group << 6 | kDigitValues[text[i]];
      all_bits |= kDigitValues[text[i]];
    }
    if (all_bits == kNotADigit) break;
    for (int i = 0; i < 3; ++i) *out++ = static_cast<std::uint8_t>(group >> (16 - 8 * i));
  }
  return groups;
}

}  // namespace

std::string to_base64(Bytes bytes) {
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::size_t present = std::min<std::size_t>(3, bytes.size() - at);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < 3; ++i) group = group << 8 | (i < present ? bytes[at + i] : 0U);
    for (std::size_t i = 0; i < 4; ++i) {
      text += i <= present ? kAlphabet[group >> (18 - 6 * i) & 63] : '=';
    }
  }
  return text;
}

std::size_t Base64Decoder::feed(Bytes text, std::uint8_t* out) {
  std::size_t written = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (pending_bits_ == 0 && padding_ == 0 && !ended_) {
      const std::size_t groups = decode_groups(text.subspan(at), out + written);
      at += 4 * groups;
      digits_ += 4 * groups;
      written += 3 * groups;
      if (at == text.size()) break;
    }
    const std::uint8_t character = text[at++];
    if (is_space(character)) {
      ended_ = !blank();
    } else if (ended_) {
      throw InputError("white space inside a base64 value, before {}", describe_byte(character));
    } else if (character == '=') {
      ++padding_;
    } else if (kDigitValues[character] == kNotADigit) {
      throw InputError("{} is not a base64 digit", describe_byte(character));
    } else if (padding_ > 0) {
      throw InputError("base64 digits after the padding");
    } else {
      ++digits_;
      pending_ = pending_ << 6 | kDigitValues[character];
      pending_bits_ += 6;
      if (pending_bits_ >= 8) {
        pending_bits_ -= 8;
        out[written++] = static_cast<std::uint8_t>(pending_ >> pending_bits_);
        pending_ &= (1U << pending_bits_) - 1;
      }
    }
  }
  return written;
}

void Base64Decoder::finish() const {
  if (digits_ % 4 == 1) {
    throw InputError("base64 value is cut short ({})", counted(digits_, "digit"));
  }
  if (padding_ != 0 && padding_ != (4 - digits_ % 4) % 4) {
    throw InputError("base64 value has the wrong amount of padding");
  }
  // An encoder leaves the spare bits zero. Without padding, the value may also have lost its end.
  if (pending_ != 0) {
    throw InputError("the spare bits of the last base64 digit are not zero{}",
                     padding_ == 0 ? "; digits may be missing after it" : "");
  }
}

std::vector<std::uint8_t> from_base64(std::string_view text) {
  std::vector<std::uint8_t> bytes(text.size());
  Base64Decoder decoder;
  bytes.resize(decoder.feed(bytes_of(text), bytes.data()));
  decoder.finish();
  return bytes;
}

}  // namespace vkmr
