#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "dataset/folder_listing.hpp"
#include "hash/digest.hpp"
#include "input/bytes/byte_source.hpp"

namespace vkmr {

/// What sha256sum prints for the files, which have these hashes. Both must outlive the result.
std::unique_ptr<ByteSource> folder_lines(const FolderListing& listing,
                                         std::span<const Digest> digests);

/// The record of one of a folder's files, by its path below that.
std::string record_of_file(const std::string& folder, std::string_view path);

}  // namespace vkmr
