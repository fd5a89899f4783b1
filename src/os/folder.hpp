#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "os/file.hpp"

namespace vkmr::os {

// Failures throw InputError with the system's cause; the caller adds the name.

enum class EntryKind { missing, file, folder, link, special };

/// The same for all names of one file or folder.
enum class FileId : std::uint64_t {};

/// Files on one volume never share an id, and those on two do so only by a chance of 2^-64.
constexpr FileId file_id(std::uint64_t volume, std::uint64_t number) {
  return FileId{volume * 0x9e3779b97f4a7c15 + number};
}

struct EntryStatus {
  EntryKind kind = EntryKind::missing;
  FileId id{};
  FileVersion version;
};

EntryStatus status_at(const std::string& path, bool follows_links = true);
/// A closed standard stream is `missing`.
EntryStatus status_of(const File& file);

inline EntryKind kind_at(const std::string& path, bool follows_links = true) {
  return status_at(path, follows_links).kind;
}

/// Whether the file system at `path` may make up new ids, and new times for folders, whenever the
/// system has dropped them from its cache. FAT does so, and many in FUSE, such as gcsfuse.
bool makes_up_statuses(const std::string& path);

/// Shows every entry but `.` and `..`, in any order.
void list_folder(const std::string& path,
                 const std::function<void(std::string_view name, EntryKind)>& on_entry);

/// What a symbolic link says, with forward slashes on every system.
std::string link_text(const std::string& path);

/// Opens what was listed as a regular file. If it is now a named pipe, this does not wait.
File open_listed_file(const std::string& path, bool follows_links);

/// Like File::read_at(), but a read that stops short exactly at `size` is taken for the end of the
/// file without asking again. That saves one of the few system calls that a small file needs.
std::size_t read_listed_file(const File& file, std::uint64_t size, std::uint64_t offset,
                             MutableBytes into);

/// Gives this thread its own table of open files, where the system can, so that threads that open
/// many do not wait for one lock. It can then no longer share the files that it opens.
void keep_files_to_this_thread();

/// The limit of `ulimit -n`.
std::uint64_t most_open_files();

}  // namespace vkmr::os
