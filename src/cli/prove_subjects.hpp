#pragma once

#include <memory>
#include <vector>

#include "cli/given_record.hpp"
#include "job/near_records.hpp"
#include "proof/record_search.hpp"

namespace vkmr::cli {

/// The records that `vkmr prove` is asked for.
class ProofSubjects {
 public:
  /// Reads the lists and files that the options name. `start` is what the input is appended to.
  ProofSubjects(const Options& options, const CompactRange& start);

  Prover& prover() { return *prover_; }

  /// Throws that error with what else is known: the record's line, or how it nearly is in the tree.
  [[noreturn]] void explain(const AbsentRecordError& error) const;

 private:
  SoughtLeaves given_leaf(const GivenRecord& record, const Scheme& scheme);
  SoughtLeaves listed_leaves(const Scheme& scheme);

  const Options& options_;
  /// Of each of the sought leaves, with --records-from.
  std::vector<std::uint64_t> line_numbers_;
  /// Of each of their alternatives.
  std::vector<RecordEnd> differences_;
  std::unique_ptr<Prover> prover_;
};

}  // namespace vkmr::cli
