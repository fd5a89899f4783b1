#pragma once

#include <optional>

#include "hash/digest.hpp"

namespace vkmr {

/// A record for the reference engine: its bytes, or its leaf where the source has had to make that.
struct PlainRecord {
  Bytes bytes;
  std::optional<Digest> leaf;
  /// The text of a typed row.
  std::string_view row;
};

}  // namespace vkmr
