#include "hash/digest.hpp"

#include <algorithm>

#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"

namespace vkmr {

Digest in_order(Digest digest, ByteOrder order) {
  if (order == ByteOrder::display) std::reverse(digest.begin(), digest.end());
  return digest;
}

std::uint64_t sum_of_fingerprints(std::span<const Digest> digests) {
  std::uint64_t sum = 0;
  for (const Digest& digest : digests) sum += fingerprint(digest);
  return sum;
}

Digest digest_from_bytes(Bytes bytes) {
  Digest digest;
  if (bytes.size() != digest.size()) {
    throw InputError("a hash has 32 bytes (64 hex digits), not {}", bytes.size());
  }
  std::copy(bytes.begin(), bytes.end(), digest.begin());
  return digest;
}

Digest parse_digest(std::string_view hex, ByteOrder order) {
  return in_order(digest_from_bytes(from_hex(hex)), order);
}

Digest parse_typed_digest(std::string_view text, ByteOrder order) {
  constexpr std::size_t kBase64Digits = 43;
  std::string digits(trimmed(text));
  if (digits.ends_with('=')) digits.pop_back();
  // Hex that was cut short is a mistake, and not another hash.
  if (digits.size() != kBase64Digits ||
      hex_prefix_size(trimmed(text).substr(2)) + 2 == trimmed(text).size()) {
    return parse_digest(text, order);
  }
  std::replace(digits.begin(), digits.end(), '-', '+');
  std::replace(digits.begin(), digits.end(), '_', '/');
  return in_order(digest_from_bytes(from_base64(digits)), order);
}

std::string format_digest(const Digest& digest, ByteOrder order) {
  return to_hex(in_order(digest, order));
}

}  // namespace vkmr
