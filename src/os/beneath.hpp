#pragma once

#include <string>

#include "os/file.hpp"

// Writing inside one folder and nowhere else. Failures throw InputError; the caller adds the name.

namespace vkmr::os {

enum class Opening {
  existing,
  /// The file must not exist. Folders above it are made, and an empty folder gives way to it.
  fresh,
  /// The same, but a file in a folder's place is deleted, and so is a folder in the file's place.
  clearing_the_way,
};

struct OpenedBeneath {
  File file;
  /// As it was before any copy.
  FileVersion version;
};

/// Opens the regular file at `path` below `folder` for reading and writing, through no symbolic
/// link. `path` has no name that is empty or only dots. A file that has other hard links is first
/// replaced by a copy.
OpenedBeneath open_beneath(const std::string& folder, const std::string& path, Opening opening);

/// Returns once all that was written to the file system at `path` would survive a power cut.
void flush_file_system(const std::string& path);

}  // namespace vkmr::os
