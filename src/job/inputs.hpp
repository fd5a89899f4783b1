#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "dataset/read_dataset.hpp"
#include "job/context.hpp"
#include "job/run/row_ledger.hpp"
#include "spec/given_spec.hpp"

// Reading what a request names, and saying what was dropped or skipped on the way.

namespace vkmr {

struct Inputs {
  /// With none, standard input is read.
  std::vector<std::string> names;
  /// Whether all of them make one tree.
  bool are_joined = false;
  GivenSpec spec;
  /// Whether each is a folder or bytes in chunks, whichever it turns out to be, as for `vkmr sum`.
  bool are_sums = false;

  /// Whether each result is to be shown beside the name of its input.
  [[nodiscard]] bool results_have_names() const { return !names.empty() && !are_joined; }
  [[nodiscard]] bool make_one_tree() const { return names.size() <= 1 || are_joined; }
  [[nodiscard]] bool include_standard_input() const;

  /// One for each tree. Throws InputError if the spec needs a folder and none is named.
  [[nodiscard]] std::vector<Dataset> datasets(const Spec& settled) const;
};

/// Runs `action` for each dataset, small ones side by side. A failure goes to `on_failure`, in
/// order, and the other datasets still run.
void for_each_dataset(std::span<const Dataset> datasets, const Context& context,
                      const std::function<void(std::size_t position, Context&)>& action,
                      const std::function<void(std::size_t position, const Error&)>& on_failure);

/// The same, with each failure reported as an event.
Failure for_each_dataset(std::span<const Dataset> datasets, const Context& context,
                         const std::function<void(std::size_t position, Context&)>& action);

struct Reading {
  std::uint64_t bytes = 0;
  LeafEvidence leaves = LeafEvidence::none;
  /// Who has hashed the chunks of a folder's files.
  RunReport report;
};

/// Without their hashes, the records of a folder can only be counted or named.
enum class FolderFiles { hashed, only_listed };

/// Lets `consume` take the records of each part in turn.
Reading read_records(const Dataset& dataset, const Context& context, const RecordConsumer& consume,
                     FolderFiles files = FolderFiles::hashed);

/// Shows the sink the files of one folder, which may have none.
void read_folder_files(const std::string& folder, const Spec& spec, const Context& context,
                       FileSink& sink, FolderFiles files = FolderFiles::hashed);

/// Hashes one file as a folder would. `sink` may be null.
FolderFile read_one_file(const std::string& location, const Spec& spec, const Context& context,
                         FileSink* sink = nullptr);

/// The record that the file at `location` would have at `path` in a folder.
std::string record_of_file(const std::string& location, std::string_view path, const Spec& spec,
                           const Context& context);

/// If the kind cannot be told, this says no, and reading the file will give the cause.
bool is_of_kind(const std::string& name, os::EntryKind kind);

/// Gives `take` each line of a list however it was saved, without its line end, and the line's
/// number. Errors name the file.
void for_each_line(const std::string& name,
                   const std::function<void(std::string_view, std::uint64_t)>& take);

/// A record that a user names. Its text is decoded as a line of input is, and a file is taken byte
/// for byte.
struct GivenRecord {
  /// The record, or the name of the file.
  std::string text;
  bool is_file = false;

  [[nodiscard]] bool is_on_standard_input() const;
  /// Errors name the file.
  [[nodiscard]] std::string read() const;
};

/// A sentence for each of the earliest repeated rows, and one for the rest. `names` are those of
/// the input's parts, and `noun` is what a row's number counts.
std::vector<std::string> describe_repeats(const RowLedger::Repeats& repeats,
                                          const std::vector<std::string>& names,
                                          std::string_view noun);

/// Warns of repeated rows, and of a row that has several lines.
void warn_about_rows(RowLedger& rows, const Dataset& dataset, Events& events);

}  // namespace vkmr
