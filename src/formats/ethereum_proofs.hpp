#pragma once

#include <string>

#include "base/json.hpp"
#include "formats/row_values.hpp"
#include "proof/held_tree.hpp"

// What the formats with typed rows have in common.

namespace vkmr {

// Converters for Json::read.
/// The cells of a row that is written as an array.
Cells cells_of(const Json& row);
/// An array of the names of types, as RowTypes::text() writes them.
std::string types_of_row(const Json& names);

/// A row's value: its cells, or its leaf if `values` is null.
std::string value_of_row(const HeldTree& tree, const RowValues* values, std::uint64_t row);

}  // namespace vkmr
