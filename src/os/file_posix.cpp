#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <ctime>
#include <thread>

#include "os/file.hpp"
#include "os/file_common.hpp"
#include "os/posix.hpp"
#include "os/process.hpp"

namespace vkmr::os {

File File::open(const std::string& path) { return open_to("open", path, O_RDONLY); }

File File::open_for_update(const std::string& path) { return open_to("write", path, O_RDWR); }

void create_if_missing(const std::string& path) {
  open_to("create", path, O_RDONLY | O_CREAT, 0666);
}

std::string temporary_folder() {
  // /var/tmp is on disk where /tmp is often in memory, which a spill is meant to spare.
  return environment(kTemporaryFolderVariable)
      .value_or(::access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp");
}

File File::temporary() {
  std::string path = temporary_folder() + "/vkmr-XXXXXX";
  int created = -1;
  on_temporary_file([&] {
    created = ::mkostemp(path.data(), O_CLOEXEC);
    if (created < 0) fail("create a file");
  });
  ::unlink(path.c_str());
  return {created, true};
}

std::pair<File, File> File::pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) fail("create a pipe");
  return {adopt(ends[0]), adopt(ends[1])};
}

File File::borrow(int descriptor) { return {descriptor, false}; }

File File::standard_input() { return {STDIN_FILENO, false}; }
File File::standard_output() { return {STDOUT_FILENO, false}; }
File File::standard_error() { return {STDERR_FILENO, false}; }

File::~File() {
  if (owned_) ::close(descriptor_of(*this));
}

std::size_t File::read(MutableBytes into, const std::atomic<bool>* cancelled) const {
  while (cancelled == nullptr || !*cancelled) {
    if (!wait_for(descriptor_of(*this), POLLIN, kCancelCheckMs)) {
      // The wrong end of a pipe would never be ready.
      if ((::fcntl(descriptor_of(*this), F_GETFL) & O_ACCMODE) == O_WRONLY) fail("read", EBADF);
      continue;
    }
    const ssize_t count = ::read(descriptor_of(*this), into.data(), one_transfer(into.size()));
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR && errno != EAGAIN) fail("read");
  }
  return 0;
}

std::size_t File::read_at(std::uint64_t offset, MutableBytes into) const {
  std::size_t filled = 0;
  while (filled < into.size()) {
    const ssize_t count =
        ::pread(descriptor_of(*this), &into[filled], one_transfer(into.size() - filled),
                static_cast<off_t>(offset + filled));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail("read");
    if (count > 0) filled += static_cast<std::size_t>(count);
  }
  return filled;
}

void File::write(Bytes bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_of(*this), bytes.data(), one_transfer(bytes.size()));
    if (count >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      wait_for(descriptor_of(*this), POLLOUT, -1);
    } else if (errno != EINTR) {
      fail("write");
    }
  }
}

void File::wait_until_writable() const {
  // Writing to the wrong end of a pipe fails at once, but polling it would wait for ever.
  if ((::fcntl(descriptor_of(*this), F_GETFL) & O_ACCMODE) == O_RDONLY) return;
  while (!wait_for(descriptor_of(*this), POLLOUT, -1)) {
  }
}

void File::resize(std::uint64_t size) const {
  if (::ftruncate(descriptor_of(*this), static_cast<off_t>(size)) != 0) fail("write");
}

void File::flush_to_disk() const {
  if (!try_flush_to_disk(*this)) fail("write");
}

void File::start_flush([[maybe_unused]] std::uint64_t offset,
                       [[maybe_unused]] std::uint64_t size) const {
#ifdef SYNC_FILE_RANGE_WRITE
  ::sync_file_range(descriptor_of(*this), static_cast<off_t>(offset), static_cast<off_t>(size),
                    SYNC_FILE_RANGE_WRITE);
#endif
}

std::optional<std::uint64_t> File::disk_size() const {
  struct stat status {};
  if (::fstat(descriptor_of(*this), &status) != 0 || !S_ISBLK(status.st_mode)) return std::nullopt;
  const std::uint64_t start = position();
  const off_t end = ::lseek(descriptor_of(*this), 0, SEEK_END);
  seek(start);
  return end > 0 ? std::optional(static_cast<std::uint64_t>(end)) : std::nullopt;
}

std::uint64_t File::position() const {
  const off_t offset = ::lseek(descriptor_of(*this), 0, SEEK_CUR);
  if (offset < 0) fail("seek");
  return static_cast<std::uint64_t>(offset);
}

void File::seek(std::uint64_t offset) const {
  if (::lseek(descriptor_of(*this), static_cast<off_t>(offset), SEEK_SET) < 0) fail("seek");
}

bool File::is_terminal() const { return ::isatty(descriptor_of(*this)) == 1; }

bool File::is_pipe() const {
  struct stat status {};
  return ::fstat(descriptor_of(*this), &status) == 0 && S_ISFIFO(status.st_mode);
}

void File::widen_pipe() const {
#ifdef F_SETPIPE_SZ
  constexpr int kUnprivilegedLimit = 1 << 20;
  const int size = ::fcntl(descriptor_of(*this), F_GETPIPE_SZ);
  if (size > 0 && size < kUnprivilegedLimit) {
    ::fcntl(descriptor_of(*this), F_SETPIPE_SZ, kUnprivilegedLimit);
  }
#endif
}

void wait_for_next_tick([[maybe_unused]] const FileVersion& version) {
#ifdef CLOCK_REALTIME_COARSE
  // A time further ahead comes from a file server's clock, for which there is no use in waiting.
  constexpr std::int64_t kLongestTick = kNanosecondsPerSecond / 50;
  timespec now{};
  while (::clock_gettime(CLOCK_REALTIME_COARSE, &now) == 0 &&
         version.changed >= nanoseconds_of(now) &&
         version.changed < nanoseconds_of(now) + kLongestTick) {
    std::this_thread::sleep_for(std::chrono::microseconds(250));
  }
#endif
}

}  // namespace vkmr::os
