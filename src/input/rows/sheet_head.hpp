#pragma once

#include "input/rows/csv_reader.hpp"

// What stands before the rows of a sheet: Excel's sep= line, titles and a header.

namespace vkmr {

/// Passes over the spec's header, and then over rows in which no cell looks like data. Throws
/// InputError if a line of the spec's header may be a row, or if the layout is in doubt.
SheetLayout read_sheet_head(ByteStream& stream, const Spec& spec);

}  // namespace vkmr
