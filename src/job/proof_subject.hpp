#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "job/inputs.hpp"
#include "proof/given_record.hpp"
#include "proof/prover.hpp"

// What a user can ask to have proved, and the records that this stands for.

namespace vkmr {

struct AllRecords {};
struct IndexesFrom {
  std::string file;
};
struct RecordsFrom {
  std::string file;
};
struct FileInFolder {
  /// If this is empty, the file is looked up in the manifest of a saved tree.
  std::string folder;
  std::string path;
};
struct RowsOfAddress {
  AbiWord address;
};
/// That the tree begins with the tree of its first records.
struct Consistency {
  std::uint64_t old_size;
};

using ProofSubject =
    std::variant<std::monostate, AllRecords, std::vector<std::uint64_t>, IndexesFrom, GivenRecord,
                 RecordsFrom, FileInFolder, RowsOfAddress, Consistency>;

bool reads_standard_input(const ProofSubject& subject);

/// The records of a subject, once the lists and files that it names have been read. Without indexes
/// or sought leaves, it is all records.
class WantedRecords {
 public:
  /// With `each_once`, the records come by ascending index and without repeats.
  WantedRecords(const ProofSubject& subject, const Spec& spec, bool each_once,
                const Context& context);

  // Call only one of these two, once.
  /// For a tree that is yet to be built, by appending data to `start`.
  std::unique_ptr<Capture> capture(const CompactRange& start);
  /// For a tree that has all its leaves. If it seeks some, the caller must search those.
  std::unique_ptr<Selection> selection();

  /// Throws that error with what else is known: the record's line, or how it nearly is in the tree.
  [[noreturn]] void explain(const AbsentRecordError& error) const;

 private:
  void seek(const GivenRecord& record, const Spec& spec);
  void seek_listed(const Spec& spec, const Context& context);

  std::optional<std::vector<std::uint64_t>> indexes_;
  std::optional<SoughtLeaves> sought_;
  /// How each alternative of the sought leaves differs from the given record.
  std::vector<RecordEnd> differences_;
  /// The file that lists the sought leaves, and the line of each.
  std::optional<std::string> list_;
  std::vector<std::uint64_t> line_numbers_;
};

}  // namespace vkmr
