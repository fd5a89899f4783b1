#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "dataset/folder_listing.hpp"
#include "input/bytes/byte_source.hpp"

namespace vkmr {

/// What sha256sum prints for the files. The listing must be complete, and outlive the result.
std::unique_ptr<ByteSource> folder_lines(const FolderListing& listing);

/// The record of one of a folder's files, by its path below that.
std::string record_of_file(const std::string& folder, std::string_view path);

}  // namespace vkmr
