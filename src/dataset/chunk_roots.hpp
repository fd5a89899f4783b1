#pragma once

#include <functional>
#include <string>

#include "dataset/folder_listing.hpp"
#include "dataset/read_dataset.hpp"

namespace vkmr {

/// Gives the file or link after that one, or the first for null. The result is null after the last.
using NextFile = std::function<FolderEntry*(const FolderEntry*)>;

/// Sets each file's digest to the root of its chunks in the spec's scheme. The files' sizes have
/// been noted, and their paths start at `root`. Returns the bytes that were read. `sink` may be
/// null.
std::uint64_t find_chunk_roots(const std::string& root, const NextFile& next_file, const Spec& spec,
                               const ReadOptions& options, DatasetObserver& observer,
                               FileSink* sink);

}  // namespace vkmr
