#pragma once

#include <optional>
#include <string>
#include <vector>

#include "diff/file_changes.hpp"
#include "job/context.hpp"
#include "job/trust.hpp"

namespace vkmr {

struct RepairRequest {
  /// A saved tree of chunks, or its URL.
  std::string tree;
  std::optional<TrustedRoot> expected;
  /// Files, folders or URLs, in the order in which they are tried.
  std::vector<std::string> sources;
  std::string path;
  bool is_dry_run = false;
  bool forces = false;
};

struct RepairResult {
  /// What still differs from the tree. If nothing does, the path has `root`, and is on disk.
  FileChanges left;
  Digest root{};
  std::uint64_t mended_files = 0;
  /// The bytes that the sources have given, and those that were written.
  std::uint64_t fetched = 0;
  std::uint64_t written = 0;
};

/// Makes a file or folder match the tree, and reads from the sources only what is wrong or missing.
RepairResult repair(const RepairRequest& request, const Context& context);

}  // namespace vkmr
