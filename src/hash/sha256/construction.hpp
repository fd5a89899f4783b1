#pragma once

namespace vkmr::sha256 {

/// How a tree's leaf and node hashes are made of SHA-256.
enum class Construction {
  /// SHA-256(SHA-256(message)), for a record and for a pair of nodes alike.
  doubled,
  /// SHA-256(0x00 || record) and SHA-256(0x01 || left || right).
  prefixed,
};

}  // namespace vkmr::sha256
