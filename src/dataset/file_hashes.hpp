#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "dataset/folder_listing.hpp"
#include "hash/digest.hpp"

namespace vkmr {

struct FileHashing {
  /// Nothing for all processors.
  std::optional<unsigned> threads;
  /// Whether the reference's plain SHA-256 must agree on every file.
  bool cross_checks = false;
};

/// The SHA-256 of each file. What it has read so far is added to `bytes_read`. Throws InputError,
/// with the path, for a file that cannot be read or has changed.
std::vector<Digest> hash_files(const FolderListing& listing, const FileHashing& hashing,
                               std::atomic<std::uint64_t>& bytes_read);

/// The same for one regular file, on this thread.
Digest hash_file(const std::string& path);

}  // namespace vkmr
