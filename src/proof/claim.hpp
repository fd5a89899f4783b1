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
#include "proof/sorted_pair_proof.hpp"

namespace vkmr {

/// An inclusion proof with as much as its format states.
struct InclusionClaim {
  const Scheme* scheme = nullptr;
  /// If the proof states no size, the user must give one, unless odd nodes pair with themselves.
  std::optional<std::uint64_t> size;
  std::uint64_t index = 0;
  std::optional<Digest> leaf;
  std::vector<Digest> path;
  std::optional<Digest> root;
};

/// The hashes of a consistency proof, from a server that does not repeat what it was asked.
struct ConsistencyPath {
  const Scheme* scheme = nullptr;
  std::vector<Digest> path;
};

/// A proof as it was read. Nothing in it is believed yet.
struct Claim {
  /// The hashes are in digest order, however the format writes them.
  std::variant<InclusionClaim, ConsistencyProof, ConsistencyPath, PartialTree, SortedPairProof>
      proof;
  /// The order in which the users of this format write roots and leaves.
  ByteOrder order = ByteOrder::digest;
  /// Whether it is part of a Sigstore entry, whose own signatures nothing here checks.
  bool is_sigstore = false;
  /// The log that its checkpoint names, if it has one.
  std::optional<std::string> origin;
  /// The text of that checkpoint, which has the size and root that the proof states.
  std::optional<std::string> checkpoint;
  /// Why it does not hold, if it contradicts itself.
  std::optional<std::string> flaw;
  /// The block that it names, if any.
  std::optional<BlockHeader> header;
  /// Where it begins, if it is one of many in a JSON object. Otherwise 0.
  std::uint64_t line = 0;
};

using ClaimSink = std::function<void(Claim)>;

}  // namespace vkmr
