#pragma once

#include <string_view>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {

/// Takes apart bytes in Bitcoin's serialisation. Throws InputError where they do not fit.
class WireReader {
 public:
  explicit WireReader(Bytes bytes) : bytes_(bytes) {}

  /// Names the part that errors speak of.
  void enter(std::string_view part) { part_ = part; }

  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] Bytes rest() const { return bytes_.subspan(offset_); }

  Bytes take(std::uint64_t count, std::size_t item_size = 1) {
    if (count > rest().size() / item_size) throw InputError("it ends within its {}", part_);
    const Bytes taken = rest().first(static_cast<std::size_t>(count) * item_size);
    offset_ += taken.size();
    return taken;
  }

  /// Reads a little-endian number of `width` bytes.
  std::uint64_t number(unsigned width) {
    const Bytes digits = take(width);
    std::uint64_t value = 0;
    for (std::size_t i = width; i-- > 0;) value = value << 8 | digits[i];
    return value;
  }

  /// A CompactSize: one byte, or a marker and 2, 4 or 8 bytes.
  std::uint64_t count() {
    const std::uint64_t marker = number(1);
    if (marker < kFirstMarker) return marker;
    const unsigned width = 2U << (marker - kFirstMarker);
    const std::uint64_t value = number(width);
    if (value < kFirstMarker || (width > 2 && value >> 4 * width == 0)) {
      throw InputError("a length in its {} is not in shortest form", part_);
    }
    return value;
  }

  /// A count, and that many bytes.
  Bytes string() { return take(count()); }

  /// Throws if any bytes are left.
  void finish() const {
    if (!rest().empty()) throw InputError("{} after its {}", counted(rest().size(), "byte"), part_);
  }

  static constexpr std::uint8_t kFirstMarker = 0xfd;

 private:
  Bytes bytes_;
  std::size_t offset_ = 0;
  std::string_view part_;
};

}  // namespace vkmr
