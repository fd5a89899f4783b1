#include "input/rows/address.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "hash/keccak/hasher.hpp"

namespace vkmr {

AbiWord parse_address(std::string_view text) {
  constexpr std::size_t kAddressDigits = 40;
  if (text.size() == 2 + kAddressDigits && text.starts_with("0x")) {
    std::array<std::uint8_t, kHexBlockDigits> digits{};
    digits.fill('0');
    std::memcpy(&digits[digits.size() - kAddressDigits], &text[2], kAddressDigits);
    if (AbiWord word; decode_hex_block(digits.data(), word.data())) return word;
  }
  if (text.starts_with("0x") && hex_prefix_size(text.substr(2)) == text.size() - 2) {
    throw InputError("the address has {}, not {}", counted(text.size() - 2, "hex digit"),
                     kAddressDigits);
  }
  throw InputError("'{}' is not an address, which is 0x and {} hex digits",
                   printable(start_of(text, 2 * kAddressDigits)), kAddressDigits);
}

// In hex digits, bit 6 marks a letter and bit 5 is clear only in a capital.

void AddressChecksums::add(std::string_view text, std::uint64_t line, std::size_t column) {
  std::uint64_t small = 0;
  std::uint64_t capitals = 0;
  for (std::size_t at = 2; at < text.size(); at += 8) {
    const std::uint64_t eight = load_little_endian_64(&bytes_of(text)[at]);
    small |= eight >> 1 & eight;
    capitals |= ~eight;
  }
  constexpr std::uint64_t kBit5 = 0x2020202020202020;
  if ((small & kBit5) == 0 || (capitals & kBit5) == 0) return;
  std::memcpy(addresses_.emplace_back(Address{{}, line, column}).digits.data(), &text[2], kDigits);
}

std::string checksummed_address(const AbiWord& word) {
  std::string digits = to_hex(Bytes(word).last(20));
  const Digest hash = keccak::method(keccak::LeafHashes::one).fastest().leaf(bytes_of(digits));
  for (std::size_t at = 0; at < digits.size(); ++at) {
    if (digits[at] >= 'a' && (hash[at / 2] & (at % 2 == 0 ? 0x80 : 0x08)) != 0) digits[at] ^= 0x20;
  }
  return "0x" + digits;
}

void AddressChecksums::check(const std::function<void(std::uint64_t, const CellError&)>& report) {
  std::vector<std::uint8_t> lowered(kDigits * addresses_.size() + 2 * kRecordMargin);
  std::vector<Extent> extents;
  extents.reserve(addresses_.size());
  for (const Address& address : addresses_) {
    const auto begin = static_cast<std::uint32_t>(kRecordMargin + kDigits * extents.size());
    extents.push_back({begin, begin + std::uint32_t{kDigits}});
    std::transform(address.digits.begin(), address.digits.end(), &lowered[begin],
                   [](char digit) { return static_cast<std::uint8_t>(digit | 0x20); });
  }
  std::vector<Digest> hashes(extents.size());
  keccak::method(keccak::LeafHashes::one)
      .fastest()
      .hash_leaves(lowered.data(), extents, hashes.data());

  for (std::size_t i = 0; i < addresses_.size(); ++i) {
    const auto& [digits, line, column] = addresses_[i];
    int faults = 0;
    for (std::size_t at = 0; at < kDigits / 2; ++at) {
      // A letter is a capital where the hash's digit is 8 or more.
      faults |= digits[2 * at] >> 1 & ~(digits[2 * at] ^ hashes[i][at] >> 2);
      faults |= digits[2 * at + 1] >> 1 & ~(digits[2 * at + 1] ^ hashes[i][at] << 2);
    }
    if ((faults & 0x20) == 0) continue;
    report(line,
           CellError(column, formatted("0x{} has a wrong EIP-55 checksum, so it may be mistyped",
                                       std::string_view(digits.data(), kDigits))));
  }
  addresses_.clear();
}

}  // namespace vkmr
