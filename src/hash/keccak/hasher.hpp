#pragma once

#include "hash/hasher.hpp"
#include "hash/keccak/kernel.hpp"

namespace vkmr::keccak {

/// How often a record is hashed to make its leaf. A node is always the Keccak-256 of its two
/// children, the lower first.
enum class LeafHashes { one = 1, two = 2 };

const HashMethod& method(LeafHashes leaf_hashes);

/// Returns a hasher that uses only this kernel. Throws DeviceError if the kernel computes wrongly.
std::unique_ptr<Hasher> make_hasher(LeafHashes leaf_hashes, const Kernel& kernel);

/// Slow, straight from FIPS 202, and sharing no code with the kernels.
const Hasher& plain_hasher(LeafHashes leaf_hashes);

}  // namespace vkmr::keccak
