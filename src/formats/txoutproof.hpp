#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "formats/proof_writer.hpp"
#include "proof/claim.hpp"

/// What Bitcoin Core's gettxoutproof prints: a merkleblock message of BIP 37, in hex.
namespace vkmr {

/// Throws InputError unless the text is a hex value of 80 bytes.
BlockHeader parse_block_header(std::string_view hex);

/// One line for all the proofs, which are in the bitcoin scheme and in ascending order of index.
class TxOutProofWriter final : public ProofWriter {
 public:
  explicit TxOutProofWriter(const BlockHeader& header) : header_(header) {}

  /// Throws MismatchError if the header has another root, and InputError past kMaxProofSize.
  void write(const InclusionProof& proof, std::string& out) override;
  void finish(std::string& out) override;

 private:
  BlockHeader header_;
  PartialTreeBuilder builder_;
};

Claim parse_txoutproof(std::string_view hex);

}  // namespace vkmr
