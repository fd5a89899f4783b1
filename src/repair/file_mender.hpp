#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "diff/file_changes.hpp"
#include "os/beneath.hpp"
#include "repair/mirror.hpp"
#include "tree/scheme.hpp"

namespace vkmr {

/// What all the files of one repair share.
struct RepairSite {
  const ExpectedFiles& expected;
  const Scheme& scheme;
  std::span<const std::unique_ptr<Mirror>> mirrors;
  /// Nothing outside this folder is written. It ends with a slash.
  std::string folder;
  /// The file's name in that folder, if the tree is of one file.
  std::string only_name;
  /// Whether a file may be shortened, and what stands in a file's way be deleted.
  bool forces = false;
  std::atomic<std::uint64_t> written = 0;
};

struct MendedFile {
  /// What was wrong with the mirrors. Each names its mirror.
  std::vector<std::string> complaints;
  /// Why the file itself could not be written.
  std::optional<std::string> refusal;
  /// The file's version before the first write.
  std::optional<os::FileVersion> before;
  /// Set only if it is now as in the tree, and on disk.
  std::optional<os::FileVersion> after;
};

/// Whether the file is a download that has stopped within a chunk. Only that chunk can tell, so it
/// is fetched. Nothing is written.
bool is_partial_download(const FileChange& change, RepairSite& site);

/// Fetches the file's wrong and missing chunks from one mirror after another. It writes a chunk
/// only after that has matched its leaf, and no other byte.
MendedFile mend_file(const FileChange& change, RepairSite& site);

}  // namespace vkmr
