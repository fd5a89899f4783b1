#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace vkmr {

/// How a record that someone has typed or saved tends to differ from the one in the tree.
enum class RecordEnd { extra_cr, extra_line_end, missing_cr, missing_lf };

/// The record that was given is not in the tree, but one with another end is.
class NearRecordError : public Error {
 public:
  NearRecordError(const Error& original, RecordEnd found)
      : Error(original.kind(),
              formatted("{}; but the tree has the record {}", original.what(), wording(found))),
        difference(found) {}

  RecordEnd difference;

 private:
  static std::string_view wording(RecordEnd difference);
};

struct NearRecord {
  RecordEnd difference;
  std::string bytes;
};

/// What may have been meant. Nothing for a record too long to hash several times over.
std::vector<NearRecord> near_records(std::string_view record);

}  // namespace vkmr
