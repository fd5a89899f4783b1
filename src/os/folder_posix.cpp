#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/stat.h>

#include <ctime>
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

}  // namespace

EntryKind kind_at(const std::string& path, bool follows_links) {
  struct stat status {};
  if ((follows_links ? ::stat(path.c_str(), &status) : ::lstat(path.c_str(), &status)) != 0) {
    if (errno == ENOENT) return EntryKind::missing;
    fail("open");
  }
  if (S_ISREG(status.st_mode)) return EntryKind::file;
  if (S_ISDIR(status.st_mode)) return EntryKind::folder;
  return S_ISLNK(status.st_mode) ? EntryKind::link : EntryKind::special;
}

std::int64_t list_folder(const std::string& path,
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
  struct stat status {};
  if (errno != 0 || ::fstat(::dirfd(folder.get()), &status) != 0) fail("read");
  return version_in(status).changed;
}

File open_listed_file(const std::string& path) {
  std::optional<File> file = try_open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
  if (!file) fail("open");
  return std::move(*file);
}

void keep_files_to_this_thread() {
#ifdef CLONE_FILES
  ::unshare(CLONE_FILES);  // A refusal, as in a container, only costs time.
#endif
}

std::int64_t file_time_now() {
  timespec now{};
  ::clock_gettime(CLOCK_REALTIME, &now);
  return nanoseconds_of(now);
}

std::uint64_t most_open_files() { return limit_on(RLIMIT_NOFILE); }

}  // namespace vkmr::os
