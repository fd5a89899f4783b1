#pragma once

#include <string>
#include <vector>

#include "dataset/read_dataset.hpp"
#include "job/context.hpp"
#include "job/run/row_ledger.hpp"

namespace vkmr {

/// A sentence for each of the earliest repeated rows, and one for the rest. `names` are those of
/// the input's parts, and `noun` is what a row's number counts.
std::vector<std::string> describe_repeats(const RowLedger::Repeats& repeats,
                                          const std::vector<std::string>& names,
                                          std::string_view noun);

/// Warns of repeated rows, and of a row that has several lines.
void warn_about_rows(RowLedger& rows, const Dataset& dataset, Events& events);

}  // namespace vkmr
