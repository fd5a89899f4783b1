#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <thread>

#include "os/posix.hpp"
#include "os/process.hpp"

namespace vkmr::os {
namespace {

unsigned allowed_processors() {
#ifdef __linux__
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return static_cast<unsigned>(CPU_COUNT(&allowed));
  }
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

double seconds_on(clockid_t clock) {
  timespec used{};
  ::clock_gettime(clock, &used);
  return static_cast<double>(nanoseconds_of(used)) / kNanosecondsPerSecond;
}

}  // namespace

std::vector<std::string> start_process(int argc, char** argv) {
  // A closed standard stream must keep failing, not become the next file that is opened.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) {
      ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
  // A write past `ulimit -f` then fails with a cause, instead of ending the process.
  std::signal(SIGXFSZ, SIG_IGN);  // NOLINT(performance-no-int-to-ptr)
#ifdef __GLIBC__
  // Each input's buffers would otherwise go back to the kernel, and be faulted in again.
  ::mallopt(M_MMAP_THRESHOLD, 1 << 20);  // NOLINT(concurrency-mt-unsafe): no thread has started
  ::mallopt(M_TRIM_THRESHOLD, 4 << 20);  // NOLINT(concurrency-mt-unsafe)
#endif
  return {argv + std::min(argc, 1), argv + argc};
}

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::optional<std::string> cache_folder() {
  if (auto folder = environment("XDG_CACHE_HOME")) return folder;
  const auto home = environment("HOME");
  if (!home) return std::nullopt;
#ifdef __APPLE__
  return *home + "/Library/Caches";
#else
  return *home + "/.cache";
#endif
}

unsigned usable_processors() {
  static const unsigned usable = std::min(allowed_processors(), cpu_quota().value_or(UINT_MAX));
  return usable;
}

unsigned affordable_threads(unsigned wanted) {
  // glibc sets up to 128 MiB of addresses aside for a thread, and as many are left for its work.
  constexpr std::uint64_t kThreadMemory = std::uint64_t{256} << 20;
  constexpr std::uint64_t kThreadFiles = 8;
  return static_cast<unsigned>(std::max<std::uint64_t>(
      1, std::min<std::uint64_t>({wanted, limit_on(RLIMIT_AS) / kThreadMemory,
                                  limit_on(RLIMIT_DATA) / kThreadMemory,
                                  limit_on(RLIMIT_NOFILE) / kThreadFiles})));
}

std::uint64_t physical_memory() {
  return static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) *
         static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
}

std::uint64_t process_id() { return static_cast<std::uint64_t>(::getpid()); }

double cpu_seconds() { return seconds_on(CLOCK_PROCESS_CPUTIME_ID); }

double thread_cpu_seconds() { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }

}  // namespace vkmr::os
