#include "input/rows/wide_integer.hpp"

#include <algorithm>
#include <optional>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {
namespace {

constexpr std::size_t kWordLimbs = sizeof(AbiWord) / 4;

[[noreturn]] void refuse_number(std::string_view text) {
  const auto has_only = [&](std::string_view characters) {
    return text.find_first_not_of(formatted("0123456789{}", characters)) ==
               std::string_view::npos &&
           text.find_first_of("0123456789") <= 1;
  };
  std::string_view cause = "is not a whole number";
  if (text.find_first_of("eE") != std::string_view::npos && has_only("+-.,eE")) {
    cause = "is in scientific notation, which may have lost digits; format the column as text";
  } else if (text.find_first_of(".,'_ ") != std::string_view::npos && has_only("-.,'_ ")) {
    throw with_hint(
        InputError("'{}' has a fraction or separators", excerpt(text)),
        "for amounts in whole tokens, give the token's --decimals, such as --decimals 18");
  }
  throw InputError("'{}' {}", excerpt(text), cause);
}

/// The value of the first eight characters, if they are all decimal digits.
std::optional<std::uint32_t> eight_digits_of(std::string_view text) {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  if (text.size() < 8) return std::nullopt;
  std::uint64_t digits = load_little_endian_64(bytes_of(text).data()) ^ '0' * kOnes;
  if (((digits | (digits + 6 * kOnes)) & 0xf0 * kOnes) != 0) return std::nullopt;
  // Each step joins neighbours: digits into pairs, pairs into fours, and those into one number.
  digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
  digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
  return static_cast<std::uint32_t>(digits * 10000 + (digits >> 32));
}

}  // namespace

WideInteger::WideInteger(const AbiWord& word, bool is_signed) {
  limbs_.fill(is_signed && word.front() >= 0x80 ? UINT32_MAX : 0);
  for (std::size_t i = 0; i < kWordLimbs; ++i)
    limbs_[i] = load_big_endian(&word[4 * (kWordLimbs - 1 - i)]);
}

WideInteger WideInteger::parse(std::string_view text) {
  const bool is_hex = text.starts_with("0x");
  std::string_view digits = text.substr(is_hex ? 2 : text.starts_with('-') ? 1 : 0);
  if (digits.empty()) refuse_number(text);
  const std::uint32_t base = is_hex ? 16 : 10;
  WideInteger number;
  // Each step adds one limb at most.
  for (std::size_t limbs = 1; !digits.empty(); limbs = std::min(limbs + 1, number.limbs_.size())) {
    std::uint32_t factor = 1;
    std::uint32_t term = 0;
    if (const auto eight = is_hex ? std::nullopt : eight_digits_of(digits)) {
      factor = 100'000'000;
      term = *eight;
      digits.remove_prefix(8);
    }
    // Gather as many digits as fit one limb, so that the whole number is multiplied less often.
    for (; !digits.empty() && factor < 100'000'000; digits.remove_prefix(1), factor *= base) {
      const auto character = static_cast<std::uint32_t>(static_cast<std::uint8_t>(digits.front()));
      const std::uint32_t letter = (character | 0x20) - 'a';
      const std::uint32_t digit = character - '0' < 10 ? character - '0'
                                  : letter < 6         ? letter + 10
                                                       : base;
      if (digit >= base) refuse_number(text);
      term = term * base + digit;
    }
    number.multiply_and_add(factor, term, limbs);
    if (number.limbs_[kWordLimbs] != 0)
      throw InputError("'{}' has more than 256 bits", excerpt(text));
  }
  if (text.starts_with('-')) number.negate();
  return number;
}

void WideInteger::multiply_and_add(std::uint32_t factor, std::uint32_t term, std::size_t limbs) {
  std::uint64_t carry = term;
  for (std::uint32_t& limb : std::span(limbs_).first(limbs)) {
    carry += std::uint64_t{limb} * factor;
    limb = static_cast<std::uint32_t>(carry);
    carry >>= 32;
  }
}

void WideInteger::negate() {
  for (std::uint32_t& limb : limbs_) limb = ~limb;
  multiply_and_add(1, 1, limbs_.size());
}

bool WideInteger::fits(std::size_t size, bool is_signed) const {
  if (is_negative() && !is_signed) return false;
  const std::size_t bits = 8 * size - (is_signed ? 1 : 0);
  const std::uint32_t sign = is_negative() ? UINT32_MAX : 0;
  return (limbs_[bits / 32] ^ sign) >> bits % 32 == 0 &&
         std::all_of(&limbs_[bits / 32 + 1], limbs_.data() + limbs_.size(),
                     [&](std::uint32_t limb) { return limb == sign; });
}

AbiWord WideInteger::word() const {
  AbiWord word;
  for (std::size_t i = 0; i < kWordLimbs; ++i)
    store_big_endian(limbs_[i], &word[4 * (kWordLimbs - 1 - i)]);
  return word;
}

std::string WideInteger::decimal() const {
  WideInteger rest = *this;
  if (is_negative()) rest.negate();
  std::string digits;
  do {
    std::uint64_t remainder = 0;
    for (std::size_t i = limbs_.size(); i-- > 0;) {
      remainder = remainder << 32 | rest.limbs_[i];
      rest.limbs_[i] = static_cast<std::uint32_t>(remainder / 10);
      remainder %= 10;
    }
    digits += static_cast<char>('0' + remainder);
  } while (rest.limbs_ != WideInteger().limbs_);
  if (is_negative()) digits += '-';
  return {digits.rbegin(), digits.rend()};
}

std::string WideInteger::hex() const {
  std::string digits;
  for (std::size_t i = limbs_.size(); i-- > 0;) digits += formatted("{:08x}", limbs_[i]);
  return "0x" + digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1) / 2 * 2);
}

WideInteger& WideInteger::operator+=(const WideInteger& more) {
  std::uint64_t carry = 0;
  for (std::size_t i = 0; i < limbs_.size(); ++i) {
    carry += std::uint64_t{limbs_[i]} + more.limbs_[i];
    limbs_[i] = static_cast<std::uint32_t>(carry);
    carry >>= 32;
  }
  return *this;
}

}  // namespace vkmr
