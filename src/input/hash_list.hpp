#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace vkmr {

// The ways in which people's files write a list of hashes.

/// Room for the longest path that sha256sum could print.
inline constexpr std::size_t kLongestHashLine = 64 * kKiB;

/// The hash in a line as sha256sum or vkmr prints it: `HASH  NAME`, or `TAG (NAME) = HASH`.
std::optional<std::string_view> hash_in_checksum_line(std::string_view line);

/// The line without white space, quotes, and commas at its end.
std::string_view bare_value(std::string_view line);

/// What should be the hex of the line's hash: one of the two above. Throws InputError for a line
/// that is too long.
std::string_view hash_in_line(std::string_view line);

/// Turns a JSON array of hashes, which arrives in pieces, into a line for each.
class HashArrayDecoder {
 public:
  /// Appends to `out`. Throws InputError for anything but such an array.
  void feed(Bytes text, std::vector<std::uint8_t>& out);

  /// Throws InputError unless the array was closed.
  void finish() const;

 private:
  enum class Place { before, inside, after };

  /// Returns the rest of the text.
  std::string_view read_element(std::string_view text, std::vector<std::uint8_t>& out);

  Place place_ = Place::before;
  std::string element_;
  std::uint64_t elements_ = 0;
};

}  // namespace vkmr
