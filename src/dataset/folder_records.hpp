#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "dataset/read_dataset.hpp"

/// A folder's records are the lines `DIGEST  PATH` that sha256sum prints for its files, in the byte
/// order of their paths. A recorded link has `link DIGEST  PATH`, with the SHA-256 of its text.
namespace vkmr {

/// The part of read_dataset() for one of the dataset's folders.
std::uint64_t read_folder(const std::string& folder, const Dataset& dataset,
                          const ReadOptions& options, DatasetObserver& observer,
                          const RecordConsumer& consume);

/// The record of one of a folder's files, by its path below that folder.
std::string record_of_file(const std::string& folder, std::string_view path, Links links);

/// The path in one of a folder's records.
std::string path_in_record(std::string_view record);

}  // namespace vkmr
