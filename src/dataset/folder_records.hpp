#pragma once

#include <cstdint>
#include <string>

#include "dataset/read_dataset.hpp"

namespace vkmr {

/// The part of read_dataset() for one of the dataset's folders. If `consume` is empty, only the
/// dataset's sink gets the files, and there may be none.
std::uint64_t read_folder(const std::string& folder, const Dataset& dataset,
                          const ReadOptions& options, DatasetObserver& observer,
                          const RecordConsumer& consume);

/// Hashes one file or link as a folder would. The result has `location` as its path. `sink` may be
/// null. Errors name the file.
FolderFile hash_as_in_folder(const std::string& location, const Spec& spec,
                             const ReadOptions& options, DatasetObserver& observer,
                             FileSink* sink = nullptr);

}  // namespace vkmr
