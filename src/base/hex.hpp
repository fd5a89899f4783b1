#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"

namespace vkmr {

/// Writes two lower-case digits a byte and returns the end of what it wrote.
char* write_hex(Bytes bytes, char* out);
std::string to_hex(Bytes bytes);

/// How many hex digits the text starts with.
std::size_t hex_prefix_size(std::string_view text);

inline constexpr std::size_t kHexBlockDigits = 64;

/// Decodes exactly kHexBlockDigits digits. Writes nothing and returns false if any is not one.
/// `out` may overlap `digits`.
bool decode_hex_block(const std::uint8_t* digits, std::uint8_t* out);

/// Decodes one hex value that arrives in pieces. It may have capitals, a leading 0x, and white
/// space around it. Anything else throws InputError.
class HexDecoder {
 public:
  /// Returns the number of bytes written, at most text.size(). `out` may be text.data() or earlier.
  std::size_t feed(Bytes text, std::uint8_t* out);
  /// Throws if the value is incomplete.
  void finish() const;
  /// Whether there was nothing but white space.
  [[nodiscard]] bool blank() const { return place_ == Place::before; }

 private:
  enum class Place { before, inside, after };

  Place place_ = Place::before;
  bool had_prefix_ = false;
  std::uint64_t digits_ = 0;
  std::uint8_t high_nibble_ = 0;
};

/// HexDecoder over a whole value.
std::vector<std::uint8_t> from_hex(std::string_view text);

}  // namespace vkmr
