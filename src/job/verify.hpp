#pragma once

#include <optional>
#include <string>

#include "job/inputs.hpp"
#include "job/signatures.hpp"
#include "job/trust.hpp"
#include "job/verify_proofs.hpp"

namespace vkmr {

struct VerifyRequest {
  /// The proofs, or a lone checkpoint, which may be at a URL.
  std::string file;
  /// The tree's scheme, the types of its rows, and what `record` holds.
  GivenSpec spec;

  // The tree is trusted by one of these three, or by a signature on the checkpoint in each proof.
  std::optional<TrustedRoot> root;
  /// The name of a file.
  std::optional<std::string> checkpoint;
  std::optional<BlockHeader> block_header;
  std::optional<std::uint64_t> size;
  LogPolicy signatures;

  // For consistency proofs: the first two, or the third.
  std::optional<TrustedRoot> old_root;
  std::optional<std::uint64_t> old_size;
  std::optional<std::string> old_checkpoint;

  // What every inclusion proof must be about: one of these at most.
  std::optional<GivenRecord> record;
  std::optional<Digest> leaf;
  /// The path of a file in a folder. The file is hashed there, or at the name that `record` has.
  std::optional<std::string> path;
};

struct VerifyResult {
  std::uint64_t proofs = 0;
  /// What the file had in place of proofs.
  std::optional<PassedCheckpoint> checkpoint;
  /// Only for a file of claims.
  std::optional<RowTotals> totals;
  std::optional<unsigned> decimals;
};

/// Holds proofs to what is trusted, and throws MismatchError unless all hold. Only `on_proof` and
/// `on_mismatch` of the handlers are the caller's to set.
VerifyResult verify(const VerifyRequest& request, const Context& context, ProofHandlers handlers);

}  // namespace vkmr
