#pragma once

#include <optional>

namespace vkmr {

/// How a dataset is read. No choice here changes a root.
struct ReadOptions {
  /// If it is not set, all processors are used.
  std::optional<unsigned> most_threads;
  /// Without their hashes, the records of a folder can only be counted or named.
  bool hashes_files = true;
  /// Whether the reference's plain SHA-256 must agree on every file of a folder.
  bool cross_checks = false;
};

}  // namespace vkmr
