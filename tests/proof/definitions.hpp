#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "support/oracle.hpp"

/// Proofs as their specifications define them, with every leaf in memory.
namespace vkmr::test::defined {

using Leaves = std::span<const Digest>;

/// Bitcoin's Merkle branch, or PATH(m, D[n]) of RFC 6962, section 2.1.1.
std::vector<Digest> path(SchemeId scheme, Leaves leaves, std::size_t index);

/// PROOF(m, D[n]) of RFC 6962, section 2.1.2, for 0 < m <= n.
std::vector<Digest> consistency(Leaves leaves, std::size_t old_size);

struct PartialTree {
  std::vector<Digest> hashes;
  std::vector<bool> flags;
};

/// "Constructing a partial merkle tree object" in BIP 37.
PartialTree partial_tree(Leaves leaves, const std::vector<std::uint64_t>& matched);

}  // namespace vkmr::test::defined
