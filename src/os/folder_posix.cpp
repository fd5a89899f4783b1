#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/stat.h>

#ifdef __linux__
#include <sys/vfs.h>
#endif

#include <filesystem>
#include <memory>

#include "os/folder.hpp"
#include "os/posix.hpp"

namespace vkmr::os {
namespace {

EntryKind kind_of_entry(const std::string& folder, const dirent& entry) {
  switch (entry.d_type) {
    case DT_REG:
      return EntryKind::file;
    case DT_DIR:
      return EntryKind::folder;
    case DT_LNK:
      return EntryKind::link;
    case DT_UNKNOWN:
      return kind_at(folder + "/" + static_cast<const char*>(entry.d_name), false);
    default:
      return EntryKind::special;
  }
}

EntryStatus status_in(const struct stat& status) {
  const EntryKind kind = S_ISREG(status.st_mode)   ? EntryKind::file
                         : S_ISDIR(status.st_mode) ? EntryKind::folder
                         : S_ISLNK(status.st_mode) ? EntryKind::link
                                                   : EntryKind::special;
#ifdef __APPLE__
  const timespec modified = status.st_mtimespec;
  const timespec changed = status.st_ctimespec;
#else
  const timespec modified = status.st_mtim;
  const timespec changed = status.st_ctim;
#endif
  return {kind,
          file_id(static_cast<std::uint64_t>(status.st_dev), status.st_ino),
          {static_cast<std::uint64_t>(status.st_size), nanoseconds_of(modified),
           nanoseconds_of(changed), status.st_nlink > 0}};
}

}  // namespace

EntryStatus status_at(const std::string& path, bool follows_links) {
  struct stat status {};
  if ((follows_links ? ::stat(path.c_str(), &status) : ::lstat(path.c_str(), &status)) == 0)
    return status_in(status);
  if (errno != ENOENT) fail("open");
  return {};
}

EntryStatus status_of(const File& file) {
  struct stat status {};
  if (::fstat(descriptor_of(file), &status) == 0) return status_in(status);
  if (errno != EBADF) fail("read");
  return {};
}

bool makes_up_statuses([[maybe_unused]] const std::string& path) {
#ifdef __linux__
  struct statfs volume {};
  if (::statfs(path.c_str(), &volume) != 0) return false;
  // FUSE, FAT, exFAT, CIFS, SMB2 and sysfs.
  for (const std::uint32_t type :
       {0x65735546U, 0x4d44U, 0x2011bab0U, 0xff534d42U, 0xfe534d42U, 0x62656572U}) {
    if (static_cast<std::uint32_t>(volume.f_type) == type) return true;
  }
#endif
  return false;
}

void list_folder(const std::string& path,
                 const std::function<void(std::string_view, EntryKind)>& on_entry) {
  const auto close = [](DIR* opened) { ::closedir(opened); };
  const std::unique_ptr<DIR, decltype(close)> folder(::opendir(path.c_str()), close);
  if (!folder) fail("open");
  while (true) {
    errno = 0;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): only this thread uses this stream
    const dirent* const entry = ::readdir(folder.get());
    if (entry == nullptr) break;
    const std::string_view name = static_cast<const char*>(entry->d_name);
    if (name != "." && name != "..") on_entry(name, kind_of_entry(path, *entry));
  }
  if (errno != 0) fail("read");
}

std::string link_text(const std::string& path) {
  std::error_code error;
  std::string text = std::filesystem::read_symlink(path, error);
  if (error) fail("read", error.value());
  return text;
}

File open_listed_file(const std::string& path, bool follows_links) {
  return open_to("open", path, O_RDONLY | O_NONBLOCK | O_NOCTTY | (follows_links ? 0 : O_NOFOLLOW));
}

std::size_t read_listed_file(const File& file, std::uint64_t size, std::uint64_t offset,
                             MutableBytes into) {
  const ssize_t result =
      ::pread(descriptor_of(file), into.data(), into.size(), static_cast<off_t>(offset));
  if (result < 0 && errno != EINTR) fail("read");
  const std::size_t count = result < 0 ? 0 : static_cast<std::size_t>(result);
  if (result >= 0 && offset + count == size) return count;
  return count + file.read_at(offset + count, into.subspan(count));
}

void keep_files_to_this_thread() {
#ifdef CLONE_FILES
  ::unshare(CLONE_FILES);  // A refusal, as in a container, only costs time.
#endif
}

std::uint64_t most_open_files() { return limit_on(RLIMIT_NOFILE); }

}  // namespace vkmr::os
