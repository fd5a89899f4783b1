#include "hash/digest.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/hex.hpp"

namespace vkmr {

Digest in_order(Digest digest, ByteOrder order) {
  if (order == ByteOrder::display) std::reverse(digest.begin(), digest.end());
  return digest;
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

std::string format_digest(const Digest& digest, ByteOrder order) {
  return to_hex(in_order(digest, order));
}

}  // namespace vkmr
