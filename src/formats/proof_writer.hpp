#pragma once

#include <memory>
#include <string>

#include "base/block_printer.hpp"
#include "proof/proof.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {

/// The most bytes of one proof, in any format. A txoutproof of every transaction that a Bitcoin
/// block can hold has 1.1 MB.
inline constexpr std::size_t kMaxProofSize = 8 * kMiB;

/// Turns the inclusion proofs of one tree into text, which it appends to `out`.
class ProofWriter {
 public:
  virtual ~ProofWriter() = default;
  /// Before the first proof. Throws if the format cannot describe this tree. Returns false if the
  /// writer needs no proofs, since it writes the whole tree.
  virtual bool begin(const CompactRange& /*tree*/) { return true; }
  virtual void write(const InclusionProof& proof, std::string& out) = 0;
  /// Another writer for other proofs of the same tree, unless all must go through this one.
  [[nodiscard]] virtual std::unique_ptr<ProofWriter> copy() const { return nullptr; }
  /// After the last proof.
  virtual void finish(BlockPrinter& /*out*/) {}
};

}  // namespace vkmr
