#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace vkmr {

/// How a record that someone has typed or saved tends to differ from the one in the tree.
enum class RecordEnd { extra_cr, extra_line_end, missing_cr, missing_lf };

/// Throws the error, and adds that the tree has the record with another end.
[[noreturn]] void throw_near_record(const Error& error, RecordEnd difference);

struct NearRecord {
  RecordEnd difference;
  std::string bytes;
};

/// What may have been meant. Nothing for a record too long to hash several times over.
std::vector<NearRecord> near_records(std::string_view record);

}  // namespace vkmr
