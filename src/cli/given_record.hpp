#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/commands.hpp"

namespace vkmr::cli {

/// The record of --record, which is read as a line, or of --record-file, which is not.
struct GivenRecord {
  /// Nothing without either. Errors name the file.
  static std::optional<GivenRecord> of(const Options& options);

  /// The leaf of `record`, which is `bytes` or nearly so, read as they are.
  [[nodiscard]] Digest leaf_of(std::string_view record, const Scheme& scheme) const;

  std::string bytes;
  Encoding encoding = Encoding::text;
  bool is_line = true;
  std::string types;
};

OptionSpec record_file_option();

}  // namespace vkmr::cli
