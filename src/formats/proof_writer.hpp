#pragma once

#include <memory>
#include <string>

#include "proof/proof.hpp"

namespace vkmr {

/// The most bytes of one proof, in any format. A txoutproof of every transaction that a Bitcoin
/// block can hold has 1.1 MB.
inline constexpr std::size_t kMaxProofSize = 8 * kMiB;

/// Turns the inclusion proofs of one tree into text, which it appends to `out`.
class ProofWriter {
 public:
  virtual ~ProofWriter() = default;
  virtual void write(const InclusionProof& proof, std::string& out) = 0;
  /// Another writer for other proofs of the same tree, unless all must go through this one.
  [[nodiscard]] virtual std::unique_ptr<ProofWriter> copy() const { return nullptr; }
  /// After the last proof.
  virtual void finish(std::string& /*out*/) {}
};

}  // namespace vkmr
