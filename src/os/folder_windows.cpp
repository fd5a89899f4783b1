#include <algorithm>
#include <memory>

#include "base/error.hpp"
#include "os/folder.hpp"
#include "os/win32.hpp"

// This needs windows.h before it.
#include <winioctl.h>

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

EntryStatus status_at(const std::string& path, bool follows_links) {
  const HANDLE opened = open_handle(
      path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
      FILE_FLAG_BACKUP_SEMANTICS | (follows_links ? 0U : DWORD{FILE_FLAG_OPEN_REPARSE_POINT}));
  if (const DWORD error = ::GetLastError(); opened == INVALID_HANDLE_VALUE) {
    if (error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND) return {};
    fail("open", error);
  }
  return status_of(File::adopt(number(opened)));
}

EntryStatus status_of(const File& file) {
  BY_HANDLE_FILE_INFORMATION facts{};
  if (::GetFileType(handle(file)) != FILE_TYPE_DISK ||
      !::GetFileInformationByHandle(handle(file), &facts))
    return {EntryKind::special};
  // A file system that lacks either of these leaves zeros.
  FILE_ATTRIBUTE_TAG_INFO tag{};
  FILE_BASIC_INFO times{};
  ::GetFileInformationByHandleEx(handle(file), FileAttributeTagInfo, &tag, sizeof tag);
  ::GetFileInformationByHandleEx(handle(file), FileBasicInfo, &times, sizeof times);
  return {kind_of_attributes(facts.dwFileAttributes, is_link(tag.FileAttributes, tag.ReparseTag)),
          file_id(facts.dwVolumeSerialNumber,
                  std::uint64_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow),
          {std::uint64_t{facts.nFileSizeHigh} << 32 | facts.nFileSizeLow,
           ticks_of(facts.ftLastWriteTime), times.ChangeTime.QuadPart, facts.nNumberOfLinks > 0}};
}

bool makes_up_statuses(const std::string& /*path*/) { return false; }

void list_folder(const std::string& path,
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
}

std::string link_text(const std::string& path) {
  const HANDLE opened = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                                    FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
  if (opened == INVALID_HANDLE_VALUE) fail("open");
  const File link = File::adopt(number(opened));
  // A REPARSE_DATA_BUFFER, which only the headers for drivers declare, in units of 16 bits.
  std::wstring data(MAXIMUM_REPARSE_DATA_BUFFER_SIZE / 2, L'\0');
  DWORD size = 0;
  if (!::DeviceIoControl(opened, FSCTL_GET_REPARSE_POINT, nullptr, 0, data.data(),
                         MAXIMUM_REPARSE_DATA_BUFFER_SIZE, &size, nullptr))
    fail("read");
  const DWORD tag = DWORD{data[1]} << 16 | data[0];
  if (tag != IO_REPARSE_TAG_SYMLINK && tag != IO_REPARSE_TAG_MOUNT_POINT)
    throw InputError("it is neither a symbolic link nor a junction, so it has no text");
  // Units 4 and 5 give the place and size of the target, in bytes, among the names that follow.
  const std::size_t names = tag == IO_REPARSE_TAG_SYMLINK ? 10 : 8;
  std::string text = to_utf8(data.substr(names + data[4] / 2U, data[5] / 2U));
  std::replace(text.begin(), text.end(), '\\', '/');
  return text;
}

File open_listed_file(const std::string& path, bool /*follows_links*/) { return File::open(path); }

std::size_t read_listed_file(const File& file, std::uint64_t /*size*/, std::uint64_t offset,
                             MutableBytes into) {
  return file.read_at(offset, into);
}

void keep_files_to_this_thread() {}

std::uint64_t most_open_files() { return UINT64_MAX; }

}  // namespace vkmr::os
