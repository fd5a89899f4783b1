#pragma once

#include "job/row_ledger.hpp"

namespace vkmr::cli {

/// A sentence for each of the earliest repeated rows, and one for the rest. `names` are those of
/// the input's parts, and `noun` is what a row's number counts.
std::vector<std::string> describe_repeats(const RowLedger::Repeats& repeats, const std::vector<std::string>& names,
                                          std::string_view noun);

}  // namespace vkmr::cli
