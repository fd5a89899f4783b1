#pragma once

#include <optional>
#include <string>

#include "diff/file_changes.hpp"
#include "job/context.hpp"

// Names that people cannot tell apart, or that a copy between systems tends to change.

namespace vkmr {

/// For a name that is missing: how it would have to change to name something that exists.
std::optional<std::string> explain_missing_name(const std::string& name);

/// Says which added files have the path of a missing one, but for Unicode form, case or spaces.
void note_similar_paths(const FileChanges& changes, Events& events);

}  // namespace vkmr
