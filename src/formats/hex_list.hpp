#pragma once

#include <span>
#include <string>
#include <vector>

#include "formats/json.hpp"
#include "hash/digest.hpp"

/// Hashes as JSON strings of hex digits.
namespace vkmr {

/// A converter for Json::read.
inline auto hex_digest(ByteOrder order) {
  return [order](const Json& value) { return parse_digest(value.string(), order); };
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
  /// Each of those steps in quotes, with a comma after it.
  std::string text_;
};

}  // namespace vkmr
