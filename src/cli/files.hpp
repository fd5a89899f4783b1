#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options.hpp"
#include "dataset/read_dataset.hpp"

namespace vkmr::cli {

/// What the command line names: one for each file, or all in one with --concat, or standard input.
std::vector<Dataset> datasets_of(const Options& options);

/// The input of a command that takes one at most: the file named, or standard input.
std::string only_file(const Options& options);

bool reads_standard_input(const Options& options);

/// Throws InputError if one of the files is a saved tree, which a slip would turn into records.
void refuse_saved_trees(const std::vector<std::string>& names);

/// How many may read a saved tree at once.
unsigned reading_threads(const Options& options);

/// Lets `consume` take the records, shows progress and warnings, and says what was dropped or
/// converted. Returns the bytes read. `has_company` is as for a FileAction.
std::uint64_t with_records(const Dataset& dataset, const Options& options,
                           const std::optional<FileHashing>& hashing, bool has_company,
                           const RecordConsumer& consume, LeafEvidence* leaves = nullptr);

/// Gives `take` each line of a list however it was saved, without its line end, and the line's
/// number. Errors name the file.
void for_each_line(const std::string& name,
                   const std::function<void(std::string_view, std::uint64_t)>& take);

/// The line for a result: alone if no file was named, or with --concat.
std::string result_for(const Options& options, std::string_view result, const Dataset& dataset);

}  // namespace vkmr::cli
