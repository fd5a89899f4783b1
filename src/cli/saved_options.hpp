#pragma once

#include "cli/options.hpp"
#include "formats/saved_tree.hpp"

namespace vkmr::cli {

/// The options with the scheme and format of that tree. Throws InputError if they contradict it.
/// Only --header and -d may differ, since those describe one input and not the records.
Options with_options_of(const SavedTree& tree, Options options);

}  // namespace vkmr::cli
