#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace vkmr {

/// Ethereum's ABI stores every fixed-size value in 32 bytes. Numbers are big-endian.
using AbiWord = std::array<std::uint8_t, 32>;

/// An integer in two's complement, with room for the sum of any number of 256-bit integers. Rows
/// are read a fifth slower with Boost.Multiprecision in its place.
class WideInteger {
 public:
  WideInteger() = default;
  WideInteger(const AbiWord& word, bool is_signed);

  /// Takes decimal digits with an optional minus sign, or 0x and hex digits. Throws InputError,
  /// which says what is wrong with the text.
  static WideInteger parse(std::string_view text);

  [[nodiscard]] bool is_negative() const { return limbs_.back() >> 31 != 0; }
  /// Whether a type of that many bytes holds it.
  [[nodiscard]] bool fits(std::size_t size, bool is_signed) const;
  [[nodiscard]] AbiWord word() const;
  [[nodiscard]] std::string decimal() const;
  /// For a number that is not negative: 0x, and as few pairs of digits as it needs.
  [[nodiscard]] std::string hex() const;

  bool operator==(const WideInteger&) const = default;
  WideInteger& operator+=(const WideInteger& more);

 private:
  /// The result must fit that many limbs.
  void multiply_and_add(std::uint32_t factor, std::uint32_t term, std::size_t limbs);
  void negate();

  /// The least significant limb comes first.
  std::array<std::uint32_t, 10> limbs_{};
};

}  // namespace vkmr
