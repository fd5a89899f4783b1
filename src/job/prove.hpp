#pragma once

#include <functional>
#include <optional>
#include <string>

#include "formats/proof_formats.hpp"
#include "job/data_run.hpp"
#include "job/proof_subject.hpp"
#include "job/signatures.hpp"

namespace vkmr {

struct ProofRequest {
  ProofSubject subject;
  const ProofFormat* format = all_proof_formats().front();
  // What some formats carry beside the path.
  std::optional<std::uint64_t> block_height;
  std::optional<BlockHeader> block_header;
  /// The name of a file.
  std::optional<std::string> checkpoint;
  LogPolicy signatures;
};

/// Gets the text of the proofs in order, from any thread but one call at a time.
using ProofPrinter = std::function<void(std::string_view)>;

/// Hashes the data once. A state is saved only after the proofs are out, since they could not be
/// made from it later.
HashedData prove_from_data(DataRequest data, const ProofRequest& request, const Context& context,
                           const ProofPrinter& print);

struct StoredTreeRequest {
  /// A saved tree, a dump, or a log's folder or URL.
  std::string name;
  GivenSpec spec;
  /// If set, the proofs are for the tree as it was with that many records.
  std::optional<std::uint64_t> size;
  std::optional<TrustedRoot> expected;
};

void prove_from_tree(const StoredTreeRequest& stored, ProofRequest request, const Context& context,
                     const ProofPrinter& print);

}  // namespace vkmr
