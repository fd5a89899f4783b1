#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace vkmr {

/// A hash, with its bytes in the order in which the hash function gives them.
using Digest = std::array<std::uint8_t, 32>;

/// Bitcoin's tools display a hash with its bytes reversed.
enum class ByteOrder { digest, display };

/// Converts between digest order and `order`, in either direction.
Digest in_order(Digest digest, ByteOrder order);

/// Throws InputError unless there are exactly 32 bytes.
Digest digest_from_bytes(Bytes bytes);

/// Throws InputError unless the text is a hex value of 32 bytes.
Digest parse_digest(std::string_view hex, ByteOrder order = ByteOrder::digest);

/// The same, or else in base64, as logs write their hashes.
Digest parse_typed_digest(std::string_view text, ByteOrder order = ByteOrder::digest);

std::string format_digest(const Digest& digest, ByteOrder order = ByteOrder::digest);

}  // namespace vkmr
