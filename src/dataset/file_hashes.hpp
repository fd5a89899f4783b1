#pragma once

#include <atomic>
#include <string>

#include "dataset/folder_listing.hpp"
#include "dataset/read_options.hpp"
#include "hash/digest.hpp"

namespace vkmr {

/// Takes all the files, and sets their digests. What it has read so far is added to `bytes_read`.
/// Throws InputError, with the path, for a file that cannot be read.
void hash_files(FolderListing& listing, const ReadOptions& options,
                std::atomic<std::uint64_t>& bytes_read);

/// The SHA-256 of one regular file.
Digest hash_file(const std::string& path);

/// The SHA-256 of the text of a symbolic link.
Digest hash_link(const std::string& path);

}  // namespace vkmr
