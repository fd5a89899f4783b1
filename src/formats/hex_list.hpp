#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/hex.hpp"
#include "base/json.hpp"
#include "hash/digest.hpp"

/// Hashes as JSON strings of hex digits.
namespace vkmr {

/// A converter for Json::read.
inline auto hex_digest(ByteOrder order) {
  return [order](const Json& value) {
    const std::string_view text = value.string();
    const Bytes digits = bytes_of(text.substr(text.starts_with("0x") ? 2 : 0));
    Digest digest{};
    const bool is_plain =
        digits.size() == kHexBlockDigits && decode_hex_block(digits.data(), digest.data());
    return is_plain ? in_order(digest, order) : parse_digest(text, order);
  };
}

void append_hex(const Digest& digest, ByteOrder order, std::string& out,
                std::string_view prefix = {});

/// Writes paths as JSON arrays. Neighbouring leaves share most of their paths, so it encodes only
/// the steps that differ from the last path's.
class HexList {
 public:
  explicit HexList(ByteOrder order, std::string_view prefix = {})
      : order_(order), prefix_(prefix) {}

  void append(std::span<const Digest> path, std::string& out);

 private:
  ByteOrder order_;
  std::string_view prefix_;
  std::vector<Digest> steps_;
  /// The steps of the last path as text, each in quotes and with a comma after it.
  std::string text_;
};

}  // namespace vkmr
