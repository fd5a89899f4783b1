#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include <span>
#include "base/bytes.hpp"

namespace vkmr {

/// A hash, with its bytes in the order in which the hash function gives them.
using Digest = std::array<std::uint8_t, 32>;

inline Bytes bytes_of_digests(std::span<const Digest> digests) {
  return {reinterpret_cast<const std::uint8_t*>(digests.data()), digests.size_bytes()};
}

inline MutableBytes room_of_digests(std::span<Digest> digests) {
  return {reinterpret_cast<std::uint8_t*>(digests.data()), digests.size_bytes()};
}

/// As `<`, but quick where the first bytes differ.
inline bool is_lower(const Digest& left, const Digest& right) {
  const std::uint32_t left_start = load_big_endian(left.data());
  const std::uint32_t right_start = load_big_endian(right.data());
  if (left_start == right_start) [[unlikely]]
    return left < right;
  return left_start < right_start;
}

/// Bitcoin's tools display a hash with its bytes reversed.
enum class ByteOrder { digest, display };

/// Converts between digest order and `order`, in either direction.
Digest in_order(Digest digest, ByteOrder order);

/// For hash tables and checksums; it resists no attacker. Ready-made leaves need not look random,
/// so all their bytes are mixed. Saved trees hold sums of these, so it must never change.
inline std::uint64_t fingerprint(const Digest& digest, std::uint64_t key = 1) {
  std::uint64_t mixed = key;
  for (std::size_t at = 0; at < digest.size(); at += 8) {
    mixed = (mixed ^ load_little_endian_64(&digest[at])) * 0x9e3779b97f4a7c15;
    mixed ^= mixed >> 32;
  }
  return mixed;
}

/// Modulo 2^64.
std::uint64_t sum_of_fingerprints(std::span<const Digest> digests);

/// Throws InputError unless there are exactly 32 bytes.
Digest digest_from_bytes(Bytes bytes);

/// Throws InputError unless the text is a hex value of 32 bytes.
Digest parse_digest(std::string_view hex, ByteOrder order = ByteOrder::digest);

/// The same, or else in base64, as logs write their hashes.
Digest parse_typed_digest(std::string_view text, ByteOrder order = ByteOrder::digest);

std::string format_digest(const Digest& digest, ByteOrder order = ByteOrder::digest);

}  // namespace vkmr
