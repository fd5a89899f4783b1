#pragma once

#include <string>

#include "job/data_run.hpp"
#include "job/signatures.hpp"

// What --json and --stats say about a tree.

namespace vkmr::cli {

/// One line each.
std::string tree_json(const BuiltTree& tree);
std::string tree_json(const HashedData& data);

std::string tree_stats(const HashedData& data);

/// A line for each total, with that of the amounts also in whole tokens.
std::string total_lines(const RowTotals& totals, std::optional<unsigned> decimals);

/// What is printed for a checkpoint that has passed.
std::string checkpoint_report(const PassedCheckpoint& passed, bool is_json);

}  // namespace vkmr::cli
