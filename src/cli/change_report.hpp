#pragma once

#include "base/block_printer.hpp"
#include "job/diff.hpp"

namespace vkmr::cli {

/// A line for each file, and then the counts.
void print_changes(const FileChanges& changes, BlockPrinter& out);
void print_changes_as_json(const FileChanges& changes, BlockPrinter& out);

/// The word for it in reports.
std::string_view name_of(Change change);

}  // namespace vkmr::cli
