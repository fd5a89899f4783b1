#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/xattr.h>
#endif

#include <array>
#include <cstdio>
#include <filesystem>
#include <thread>

#include "os/file_common.hpp"
#include "os/posix.hpp"
#include "os/replace.hpp"

namespace vkmr::os {
namespace {

std::string new_draft_path(const std::string& target) {
  return beside(target, draft_name(static_cast<std::uint64_t>(::getpid())));
}

std::string path_of_descriptor(const File& file) {
  return formatted("/proc/self/fd/{}", descriptor_of(file));
}

/// A file with no name vanishes however the process ends. Not every file system has them.
std::optional<File> create_unnamed([[maybe_unused]] const std::string& target,
                                   [[maybe_unused]] mode_t mode) {
#ifdef O_TMPFILE
  std::optional<File> file = try_open(beside(target, "."), O_RDWR | O_TMPFILE, mode);
  // Only /proc can give it a name later.
  if (file && ::access(path_of_descriptor(*file).c_str(), F_OK) == 0) return file;
#endif
  return std::nullopt;
}

/// Extended attributes include access control lists and security labels.
void copy_extended_attributes([[maybe_unused]] const std::string& from,
                              [[maybe_unused]] const File& to) {
#ifdef __linux__
  constexpr std::size_t kKernelsLimit = 64 * kKiB;
  std::string names(kKernelsLimit, '\0');
  std::string value(kKernelsLimit, '\0');
  const ssize_t listed = ::listxattr(from.c_str(), names.data(), names.size());
  for (const char* name = names.data(); name - names.data() < listed;
       name += std::string_view(name).size() + 1) {
    const ssize_t size = ::getxattr(from.c_str(), name, value.data(), value.size());
    if (size < 0) continue;
    ::fsetxattr(descriptor_of(to), name, value.data(), static_cast<std::size_t>(size), 0);
  }
#endif
}

void copy_attributes(const std::string& from, const struct stat& status, const File& to) {
  copy_extended_attributes(from, to);
  // Only root can give a file away, but any member can keep its group.
  for (const uid_t owner : {status.st_uid, static_cast<uid_t>(-1)}) {
    if (::fchown(descriptor_of(to), owner, status.st_gid) == 0) break;
  }
  ::fchmod(descriptor_of(to), status.st_mode & 0777);
}

/// Returns false if another process has the lock, and true on a file system without locks.
bool try_lock(const File& file) {
  const int descriptor = descriptor_of(file);
#ifdef F_OFD_SETLK
  // flock() would wait for ever under `flock FILE vkmr --save-state FILE`, and an exclusive record
  // lock needs the right to write. So each takes a shared one, and gives way if it is not alone.
  const auto control = [&](int command, short type) {
    struct flock all {};
    all.l_type = type;
    return ::fcntl(descriptor, command, &all) == 0 ? all.l_type : short{F_UNLCK};
  };
  control(F_OFD_SETLK, F_RDLCK);
  if (control(F_OFD_GETLK, F_WRLCK) == F_UNLCK) return true;
  control(F_OFD_SETLK, F_UNLCK);
  return false;
#else
  return ::flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
#endif
}

/// Sleeps for 5 to 15 ms, so that two processes that gave way to each other do not meet again.
void pause_at_random() {
  const auto noise = std::chrono::steady_clock::now().time_since_epoch().count() + ::getpid();
  std::this_thread::sleep_for(std::chrono::microseconds(5000 + noise % 10007));
}

}  // namespace

std::string canonical_path(const std::string& path) {
  std::error_code error;
  const std::filesystem::path whole =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : whole.string();
}

std::string replacement_target(const std::string& path) {
  // This also leaves it to the system to refuse loops, and links that this user may not follow.
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) {
    if (errno != ENOENT) fail("create");
  } else if (!S_ISREG(status.st_mode)) {
    throw InputError("cannot replace: not a regular file");
  }

  constexpr int kMostLinks = 40;
  std::filesystem::path target = path;
  for (int i = 0; i < kMostLinks; ++i) {
    std::error_code not_a_link;
    const std::filesystem::path next = std::filesystem::read_symlink(target, not_a_link);
    if (not_a_link) break;
    target = target.parent_path() / next;
  }
  if (!target.has_filename()) fail("create", ENOENT);
  return target;
}

void check_replaceable([[maybe_unused]] const std::string& target) {
#ifdef STATX_ATTR_MOUNT_ROOT
  struct statx status {};
  if (::statx(AT_FDCWD, target.c_str(), 0, STATX_TYPE, &status) != 0) return;
  if ((status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) {
    throw InputError("cannot replace: it is a mount point; mount its folder instead");
  }
  // rmdir never removes a regular file, but Linux first makes the same checks as for a rename: a
  // sticky folder, and a file or folder that is immutable or only for appending.
  if (S_ISREG(status.stx_mode) && ::rmdir(target.c_str()) != 0 && errno == EPERM) fail("replace");
#endif
}

TemporaryName::~TemporaryName() {
  if (!path.empty()) ::unlink(path.c_str());
}

Draft::Draft(std::string target, Bytes content, Durability durability)
    : target_(std::move(target)), durability_(durability) {
  struct stat old {};
  const bool exists = ::stat(target_.c_str(), &old) == 0;
  const mode_t mode = exists ? 0600 : 0666;
  if (auto unnamed = create_unnamed(target_, mode)) {
    file_.emplace(std::move(*unnamed));
  } else {
    std::string path = new_draft_path(target_);
    file_.emplace(open_to("create", path, O_RDWR | O_CREAT | O_EXCL, mode));
    name_.path = std::move(path);
  }
  if (exists) copy_attributes(target_, old, *file_);
  file_->write(content);
  if (durability_ == Durability::survives_power_loss && !content.empty()) file_->flush_to_disk();
}

void Draft::backdate(const FileVersion& version) const {
  std::array<timespec, 2> accessed_and_modified{};
  accessed_and_modified[0].tv_nsec = UTIME_OMIT;
  accessed_and_modified[1].tv_sec = version.modified / kNanosecondsPerSecond;
  accessed_and_modified[1].tv_nsec = version.modified % kNanosecondsPerSecond;
  ::futimens(descriptor_of(*file_), accessed_and_modified.data());
}

void Draft::install() {
  try_lock(*file_);  // Nobody else knows this file yet.
  if (name_.path.empty()) {
    std::string path = new_draft_path(target_);
    const std::string unnamed = path_of_descriptor(*file_);
    if (::linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      fail("create");
    }
    name_.path = std::move(path);
  }
  if (std::rename(name_.path.c_str(), target_.c_str()) != 0) fail("replace");
  name_.path.clear();
  if (durability_ != Durability::survives_power_loss) return;
  // The new name lasts once its folder is on disk. The file is replaced either way.
  if (const auto folder = try_open(beside(target_, "."), O_RDONLY)) try_flush_to_disk(*folder);
}

Backup::Backup(std::string target) : target_(std::move(target)) {
  std::string path = new_draft_path(target_);
  if (::link(target_.c_str(), path.c_str()) != 0) {
    is_lost_ = errno != ENOENT;
  } else {
    name_.path = std::move(path);
  }
}

void Backup::restore() {
  if (is_lost_) throw InputError("the file system has kept no copy of the old file");
  if (name_.path.empty()) return remove_file(target_);
  if (std::rename(name_.path.c_str(), target_.c_str()) != 0) fail("replace");
  name_.path.clear();
}

void remove_file(const std::string& path) {
  if (::unlink(path.c_str()) != 0) fail("remove");
}

std::optional<WriterLock> WriterLock::acquire(const std::string& target,
                                              const std::function<void()>& before_waiting) {
  bool has_waited = false;
  while (is_regular_file(target)) {
    std::optional<File> file = try_open(target, O_RDONLY);
    if (!file && errno == ENOENT) break;
    if (!file) fail("open");
    if (!try_lock(*file)) {
      if (!std::exchange(has_waited, true)) before_waiting();
      pause_at_random();
    } else if (is_named(*file, target)) {  // Its last holder may just have replaced it.
      return WriterLock(std::move(*file));
    }
  }
  return std::nullopt;
}

}  // namespace vkmr::os
