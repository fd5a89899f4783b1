#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "input/block.hpp"
#include "proof/partial_tree.hpp"
#include "proof/proof.hpp"

namespace vkmr {

/// An inclusion proof with as much as its format states.
struct InclusionClaim {
  const Scheme* scheme = nullptr;
  /// Only a scheme whose odd nodes pair with themselves can do without.
  std::optional<std::uint64_t> size;
  std::uint64_t index = 0;
  std::optional<Digest> leaf;
  std::vector<Digest> path;
  std::optional<Digest> root;
};

/// A proof as it was read. Nothing in it is believed yet.
struct Claim {
  /// With its hashes in digest order.
  std::variant<InclusionClaim, ConsistencyProof, PartialTree> proof;
  /// In which the users of its format write roots and leaves.
  ByteOrder order = ByteOrder::digest;
  /// Whether its format carries signatures, which nothing here checks.
  bool is_signed = false;
  /// The log that its checkpoint names, if it has one.
  std::optional<std::string> origin;
  /// The block that it names, if any.
  std::optional<BlockHeader> header;
};

using ClaimSink = std::function<void(const Claim&)>;

}  // namespace vkmr
