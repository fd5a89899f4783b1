#pragma once

#include <optional>
#include <vector>

#include "dataset/joined_files.hpp"
#include "dataset/read_dataset.hpp"

namespace vkmr {

/// Plain files of lines, cut so that their bytes in a row have the records of all of them. An
/// engine then reads them in one run, as it reads one large file.
struct JoinedLines {
  /// Each is without its byte order mark and header, and ends with a line end.
  std::vector<FilePart> parts;
  /// What the start of each part has shown.
  std::vector<InputChanges> changes;

  /// Nothing if some part needs more than cutting, or cannot be read. Reading the parts in turn
  /// then finds the earliest error.
  static std::optional<JoinedLines> of(const Dataset& dataset, const ReadOptions& options);
};

}  // namespace vkmr
