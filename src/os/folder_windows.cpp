#include <memory>

#include "os/folder.hpp"
#include "os/win32.hpp"

namespace vkmr::os {
namespace {

EntryKind kind_of_attributes(DWORD attributes, bool is_link) {
  if (is_link) return EntryKind::link;
  return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? EntryKind::folder : EntryKind::file;
}

/// Other reparse points, such as those of files in the cloud, are ordinary files and folders.
bool is_link(DWORD attributes, DWORD tag) {
  return (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && IsReparseTagNameSurrogate(tag);
}

}  // namespace

EntryKind kind_at(const std::string& path, bool follows_links) {
  const HANDLE opened = open_handle(
      path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
      FILE_FLAG_BACKUP_SEMANTICS | (follows_links ? 0U : DWORD{FILE_FLAG_OPEN_REPARSE_POINT}));
  if (const DWORD error = ::GetLastError(); opened == INVALID_HANDLE_VALUE) {
    if (error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND) return EntryKind::missing;
    fail("open", error);
  }
  const File file = File::adopt(number(opened));
  FILE_ATTRIBUTE_TAG_INFO facts{};
  if (::GetFileType(opened) != FILE_TYPE_DISK ||
      !::GetFileInformationByHandleEx(opened, FileAttributeTagInfo, &facts, sizeof facts)) {
    return EntryKind::special;
  }
  return kind_of_attributes(facts.FileAttributes, is_link(facts.FileAttributes, facts.ReparseTag));
}

std::int64_t list_folder(const std::string& path,
                         const std::function<void(std::string_view, EntryKind)>& on_entry) {
  std::wstring pattern = native_path(path);
  pattern += pattern.ends_with(L'\\') ? L"*" : L"\\*";
  WIN32_FIND_DATAW entry{};
  const HANDLE first = ::FindFirstFileW(pattern.c_str(), &entry);
  if (first == INVALID_HANDLE_VALUE) fail("open");
  const std::unique_ptr<void, decltype(&::FindClose)> search(first, ::FindClose);
  do {
    const std::string name = to_utf8(entry.cFileName);
    if (name == "." || name == "..") continue;
    on_entry(name, kind_of_attributes(entry.dwFileAttributes,
                                      is_link(entry.dwFileAttributes, entry.dwReserved0)));
  } while (::FindNextFileW(first, &entry));
  if (::GetLastError() != ERROR_NO_MORE_FILES) fail("read");

  WIN32_FILE_ATTRIBUTE_DATA facts{};
  if (!::GetFileAttributesExW(native_path(path).c_str(), GetFileExInfoStandard, &facts))
    fail("read");
  return ticks_of(facts.ftLastWriteTime);
}

File open_listed_file(const std::string& path) { return File::open(path); }

void keep_files_to_this_thread() {}

std::int64_t file_time_now() {
  FILETIME now{};
  ::GetSystemTimePreciseAsFileTime(&now);
  return ticks_of(now);
}

std::uint64_t most_open_files() { return UINT64_MAX; }

}  // namespace vkmr::os
