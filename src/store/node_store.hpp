#pragma once

#include "hash/digest.hpp"
#include "tree/shape.hpp"

namespace vkmr {

/// What was kept of a tree's perfect subtrees. Proofs believe none of it: see PathWalker.
class NodeStore {
 public:
  virtual ~NodeStore() = default;
  virtual Digest node(NodeId id) = 0;
};

}  // namespace vkmr
