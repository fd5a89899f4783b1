#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace vkmr {

/// 32 bytes, as the ABI has every fixed-size value. Numbers are big-endian.
using AbiWord = std::array<std::uint8_t, 32>;

/// In two's complement, with room for the sum of any number of 256-bit integers.
class WideInteger {
 public:
  WideInteger() = default;
  WideInteger(const AbiWord& word, bool is_signed);

  /// From decimal or 0x digits, and perhaps a minus sign. Throws InputError, which says what the
  /// text is instead.
  static WideInteger parse(std::string_view text);

  [[nodiscard]] bool is_negative() const { return limbs_.back() >> 31 != 0; }
  /// Whether a type of that many bytes holds it.
  [[nodiscard]] bool fits(std::size_t size, bool is_signed) const;
  [[nodiscard]] AbiWord word() const;
  [[nodiscard]] std::string decimal() const;

  WideInteger& operator+=(const WideInteger& more);

 private:
  void multiply_and_add(std::uint32_t factor, std::uint32_t term);
  void negate();

  /// The lowest first.
  std::array<std::uint32_t, 10> limbs_{};
};

}  // namespace vkmr
