#pragma once

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>

#include <cstdint>
#include <optional>
#include <string>
#include "base/error.hpp"
#include "os/file.hpp"

namespace vkmr::os {

[[noreturn]] inline void fail(std::string_view action, int error = errno) {
  throw InputError("cannot {}: {}", action, std::generic_category().message(error));
}

inline constexpr std::int64_t kNanosecondsPerSecond = 1'000'000'000;

inline std::int64_t nanoseconds_of(const timespec& time) {
  // Unsigned, so that a time beyond the year 2262 merely wraps.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * kNanosecondsPerSecond +
                                   static_cast<std::uint64_t>(time.tv_nsec));
}

inline int descriptor_of(const File& file) { return static_cast<int>(file.native_handle()); }

/// Opens a file. On failure it returns nothing, and errno has the cause.
inline std::optional<File> try_open(const std::string& path, int flags, mode_t mode = 0) {
  while (true) {
    const int opened = ::open(path.c_str(), flags | O_CLOEXEC, mode);
    if (opened >= 0) return File::adopt(opened);
    if (errno != EINTR) return std::nullopt;
  }
}

/// The same, but it throws an error that says which action has failed.
inline File open_to(std::string_view action, const std::string& path, int flags, mode_t mode = 0) {
  std::optional<File> file = try_open(path, flags, mode);
  if (!file) fail(action);
  return std::move(*file);
}

inline bool try_flush_to_disk(const File& file) {
#ifdef F_FULLFSYNC
  // On macOS, fsync leaves the data in the drive's cache. Not every file system has this.
  if (::fcntl(descriptor_of(file), F_FULLFSYNC) == 0) return true;
#endif
  return ::fsync(descriptor_of(file)) == 0;
}

/// The soft limit of `ulimit`.
template <class Resource>
std::uint64_t limit_on(Resource resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(resource, &limit);
  return limit.rlim_cur;
}

/// Whether the descriptor became ready, or failed, in time. A negative timeout waits for ever.
inline bool wait_for(int descriptor, short events, int timeout_ms) {
#ifdef __APPLE__
  // On macOS, poll does not work on terminals or other devices, and misses the end of a FIFO.
  if (descriptor >= FD_SETSIZE) fail("wait", EMFILE);
  fd_set set;
  FD_ZERO(&set);
  FD_SET(descriptor, &set);
  timeval timeout{timeout_ms / 1000, timeout_ms % 1000 * 1000};
  const int ready =
      ::select(descriptor + 1, events == POLLIN ? &set : nullptr,
               events == POLLOUT ? &set : nullptr, nullptr, timeout_ms < 0 ? nullptr : &timeout);
#else
  pollfd request{descriptor, events, 0};
  const int ready = ::poll(&request, 1, timeout_ms);
#endif
  if (ready < 0 && errno != EINTR) fail("wait");
  return ready > 0;
}

}  // namespace vkmr::os
