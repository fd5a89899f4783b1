#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "os/file.hpp"

namespace vkmr::os {

// Failures throw InputError with the system's cause; the caller adds the name.

enum class EntryKind { missing, file, folder, link, special };

/// What is at the path. A link is followed only with `follows_links`.
EntryKind kind_at(const std::string& path, bool follows_links = true);

/// Shows every entry but `.` and `..`, in any order. Returns when the folder last changed, as
/// FileVersion::changed.
std::int64_t list_folder(const std::string& path,
                         const std::function<void(std::string_view name, EntryKind)>& on_entry);

/// For a regular file of a listing. If it has since become a link or a named pipe, this neither
/// follows that nor waits for it.
File open_listed_file(const std::string& path);

/// For a thread that only opens and closes files of its own. Where the system can, it gets its own
/// table of them, so that such threads do not wait for one lock.
void keep_files_to_this_thread();

/// The present, as FileVersion::changed.
std::int64_t file_time_now();

/// The limit of `ulimit -n`.
std::uint64_t most_open_files();

}  // namespace vkmr::os
