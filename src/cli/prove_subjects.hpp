#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "cli/given_record.hpp"
#include "job/near_records.hpp"
#include "job/row_ledger.hpp"
#include "proof/held_tree.hpp"
#include "proof/record_search.hpp"
#include "store/checked_tiles.hpp"

namespace vkmr::cli {

/// The records that `vkmr prove` is asked for.
class ProofSubjects {
 public:
  /// Reads the lists and files that the options name.
  ProofSubjects(const Options& options, const Scheme& scheme);

  // Only one of these three may be called, once.
  /// For a tree that is yet to be built, by appending the input to `start`.
  std::unique_ptr<Prover> prover(const CompactRange& start);
  /// For stored tiles. `scan` gives the leaves, if they have to be searched.
  std::unique_ptr<ProofList> stored_proofs(const CheckedTiles& tiles,
                                           const std::function<void(const LeafTaker&)>& scan);

  /// `rows` is null without typed rows.
  std::unique_ptr<ProofList> held_proofs(const HeldTree& tree, const RowLedger* rows);

  /// With --address, prover() proves every record after `start`. This chooses among those.
  [[nodiscard]] std::unique_ptr<ProofList> of_address(std::unique_ptr<ProofList> all,
                                                      const RowLedger& rows,
                                                      const CompactRange& start) const;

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
  // With neither, it is all records.
  std::optional<std::vector<std::uint64_t>> indexes_;
  std::optional<SoughtLeaves> sought_;
};

}  // namespace vkmr::cli
