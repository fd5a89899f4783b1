#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "input/rows/bad_rows.hpp"
#include "input/rows/wide_integer.hpp"

namespace vkmr {

/// The address fills the last 20 bytes of the word. Throws InputError unless the text is 0x and 40
/// hex digits.
AbiWord parse_address(std::string_view text);

/// The address in the word, with its EIP-55 checksum.
std::string checksummed_address(const AbiWord& word);

/// The EIP-55 checksums of addresses, which are quicker to check many at a time.
class AddressChecksums {
 public:
  /// `text` must have passed parse_address(). An address in only one case has no checksum to check.
  void add(std::string_view text, std::uint64_t line, std::size_t column);

  /// Checks the addresses that were added since the last call, and reports the wrong ones in order.
  void check(const std::function<void(std::uint64_t line, const CellError&)>& report);

 private:
  static constexpr std::size_t kDigits = 40;

  struct Address {
    std::array<char, kDigits> digits;
    std::uint64_t line;
    std::size_t column;
  };

  std::vector<Address> addresses_;
};

}  // namespace vkmr
