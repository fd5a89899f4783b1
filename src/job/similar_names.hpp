#pragma once

#include <optional>
#include <string>
#include <string_view>

// Names that people cannot tell apart, or that a copy between systems tends to change.

namespace vkmr {

/// For a name that is missing: how it would have to change to name something that exists.
std::optional<std::string> explain_missing_name(const std::string& name);

/// Names have the same key if they differ only in Unicode form, case or spaces at their ends.
std::string key_of_name(std::string_view name);
/// What two different names with the same key differ in, such as "case".
std::string_view difference_in_names(std::string_view one, std::string_view other);

}  // namespace vkmr
