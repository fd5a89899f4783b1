#pragma once

#include <memory>
#include <string>

#include "formats/hex_list.hpp"
#include "formats/proof_writer.hpp"
#include "formats/row_values.hpp"
#include "proof/claim.hpp"

/// vkmr's own format: one JSON object a line.
namespace vkmr {

class JsonLinesWriter final : public ProofWriter {
 public:
  /// `values` may be null, and must outlive this.
  explicit JsonLinesWriter(ByteOrder order, const RowValues* values = nullptr)
      : order_(order), values_(values), path_(order) {}
  void write(const InclusionProof& proof, std::string& out) override;
  [[nodiscard]] std::unique_ptr<ProofWriter> copy() const override {
    return std::make_unique<JsonLinesWriter>(*this);
  }

 private:
  ByteOrder order_;
  const RowValues* values_;
  HexList path_;
  /// What the lines of one tree have in common, before the index and after the path.
  std::string head_;
  std::string tail_;
};

std::string format_consistency(const ConsistencyProof& proof, ByteOrder order);

bool is_vkmr_proof(const Json& value);
Claim read_vkmr_proof(const Json& value);

}  // namespace vkmr
