#pragma once

#include <cstdint>
#include <vector>

#include "base/error.hpp"
#include "tree/scheme.hpp"

namespace vkmr {

/// That `leaf` stands at `index` in the tree of `size` leaves with this `root`.
struct InclusionProof {
  const Scheme* scheme = nullptr;
  std::uint64_t size = 0;
  std::uint64_t index = 0;
  Digest leaf{};
  /// The siblings from the leaf upward. A node that pairs with itself is its own sibling.
  std::vector<Digest> path;
  Digest root{};
  /// A verifier that knows only the root must refuse this proof: see OddNodeRule.
  bool looks_like_padding = false;
};

/// That the tree of `size` leaves begins with the tree of `old_size` (RFC 6962, section 2.1.2).
struct ConsistencyProof {
  const Scheme* scheme = nullptr;
  std::uint64_t old_size = 0;
  std::uint64_t size = 0;
  Digest old_root{};
  Digest root{};
  std::vector<Digest> path;
};

inline void require_consistency_proofs(const Scheme& scheme) {
  if (!scheme.has_consistency_proofs())
    throw InputError("the {} scheme has no consistency proofs; rfc6962 has", scheme.name);
}

}  // namespace vkmr
