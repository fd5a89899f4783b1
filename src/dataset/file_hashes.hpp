#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "dataset/folder_listing.hpp"
#include "hash/digest.hpp"

namespace vkmr {

struct FileHashing {
  /// If it is not set, all processors are used.
  std::optional<unsigned> threads;
  /// Whether the reference's plain SHA-256 must agree on every file.
  bool cross_checks = false;

  [[nodiscard]] unsigned usable_threads() const;
};

/// Takes all the files, and sets their digests. What it has read so far is added to `bytes_read`.
/// Throws InputError, with the path, for a file that cannot be read.
void hash_files(FolderListing& listing, const FileHashing& hashing,
                std::atomic<std::uint64_t>& bytes_read);

/// The SHA-256 of one regular file.
Digest hash_file(const std::string& path);

/// The SHA-256 of the text of a symbolic link.
Digest hash_link(const std::string& path);

}  // namespace vkmr
