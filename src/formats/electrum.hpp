#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "formats/hex_list.hpp"
#include "formats/proof_writer.hpp"
#include "proof/claim.hpp"

/// The result of the Electrum protocol's blockchain.transaction.get_merkle.
namespace vkmr {

/// One line a proof, for the bitcoin scheme.
class ElectrumWriter final : public ProofWriter {
 public:
  /// The records do not tell the block's height. Without one, its field is left out.
  explicit ElectrumWriter(std::optional<std::uint64_t> block_height);
  void write(const InclusionProof& proof, std::string& out) override;
  [[nodiscard]] std::unique_ptr<ProofWriter> copy() const override {
    return std::make_unique<ElectrumWriter>(*this);
  }

 private:
  std::string head_;
  HexList path_{ByteOrder::display};
};

bool is_electrum_proof(const Json& value);
Claim read_electrum_proof(const Json& value);

}  // namespace vkmr
