#pragma once

#include "cli/diff_side.hpp"
#include "cli/options.hpp"
#include "diff/compare.hpp"

namespace vkmr::cli {

/// One line for each range.
void print_differences_as_json(Comparison& comparison);

/// In the manner of `diff`, with the records of each side that can be read again, and a count.
void print_differences(Comparison& comparison, const Options& options, DiffSide& old_side,
                       DiffSide& new_side);

}  // namespace vkmr::cli
