#pragma once

#include <memory>
#include <optional>
#include <string>

#include "diff/align.hpp"
#include "diff/file_changes.hpp"
#include "job/inputs.hpp"

namespace vkmr {

struct DiffRequest {
  /// Either side may be data, a saved tree or a dump.
  std::string old_name;
  Inputs inputs;
  /// Whether the differing records are read again, to be shown.
  bool wants_records = false;
};

struct DiffResult {
  Comparison comparison;
  Spec spec;
  /// A line of text for each differing record, in order. Null for a side that is no data, or cannot
  /// be read again.
  std::unique_ptr<TextSpool> old_records;
  std::unique_ptr<TextSpool> new_records;
  /// Set if the sides are folders whose paths are known, and then there is no comparison. Also set
  /// for the chunks of one file.
  std::optional<FileChanges> files;

  [[nodiscard]] bool has_differences() const {
    return comparison.count > 0 || (files && !files->files.empty());
  }
};

/// Reads both sides to their ends, and finds the ranges of records that differ.
DiffResult diff(const DiffRequest& request, const Context& context);

}  // namespace vkmr
