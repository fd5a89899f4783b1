#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "formats/checkpoint.hpp"
#include "formats/proof_writer.hpp"
#include "proof/claim.hpp"

/// c2sp.org/tlog-proof: an index, a path and the log's checkpoint.
namespace vkmr {

/// How the first line begins, in every version.
inline constexpr std::string_view kTlogProofMark = "c2sp.org/tlog-proof@";

/// One proof after another, for the rfc6962 scheme.
class TlogProofWriter final : public ProofWriter {
 public:
  explicit TlogProofWriter(Checkpoint checkpoint);
  /// Throws MismatchError if the checkpoint is for another tree.
  void write(const InclusionProof& proof, std::string& out) override;
  [[nodiscard]] std::unique_ptr<ProofWriter> copy() const override {
    return std::make_unique<TlogProofWriter>(*this);
  }

 private:
  Checkpoint checkpoint_;
};

Claim parse_tlog_proof(std::string_view text);

}  // namespace vkmr
