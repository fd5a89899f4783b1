#include <fnmatch.h>
#include <glob.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <vector>

#include "base/text.hpp"
#include "os/drivers.hpp"
#include "os/posix.hpp"

namespace vkmr::os {
namespace {

/// Mesa's drivers, NVIDIA's for PCs and for Jetson, WSL's, and Arm's and Qualcomm's own.
constexpr std::array kGpuDeviceFiles{"/dev/dri/renderD*", "/dev/nvidia*", "/dev/nvhost-gpu",
                                     "/dev/nvgpu",        "/dev/dxg",     "/dev/mali*",
                                     "/dev/kgsl*"};

/// Installing a library or a driver changes one of these.
constexpr std::array kDriverLists{"/etc/ld.so.cache", "/etc/vulkan/icd.d",
                                  "/usr/share/vulkan/icd.d", "/usr/local/share/vulkan/icd.d",
                                  "/usr/share/vulkan/implicit_layer.d"};

constexpr std::array kDriverVariables{"VK", "LD_LIBRARY_PATH=", "LD_PRELOAD=", "XDG_DATA_"};

constexpr std::array kMemoryLimits{RLIMIT_AS, RLIMIT_DATA};
constexpr std::uint64_t kRoomForDrivers = std::uint64_t{8} << 30;
constexpr std::array kCrashSignals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

/// The child's result ends in this, which it cannot write if it crashes.
constexpr char kEndOfResult = '\0';

const char* crash_message = "";
int crash_status = 0;
std::atomic<bool> has_loaded_driver = false;
std::atomic<const char*> file_to_remove = nullptr;

bool any_file_matches(const char* pattern) {
  glob_t found{};
  // NOLINTNEXTLINE(concurrency-mt-unsafe): only expanding a tilde is unsafe
  const bool any = ::glob(pattern, GLOB_NOSORT, nullptr, &found) == 0;
  ::globfree(&found);
  return any;
}

/// Returns the only descriptor left, apart from three on /dev/null. The child must not hold a
/// pipeline open, or a state locked.
File detach_from_files(int kept) {
  constexpr int kResult = STDERR_FILENO + 1;
  ::dup2(kept, kResult);
  const int null = ::open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::dup2(null, stream);
  // The descriptors that this program opens have low numbers.
  constexpr int kUsualLimit = 1024;
  for (int other = kResult + 1; other < kUsualLimit; ++other) ::close(other);
  return File::adopt(kResult);
}

[[noreturn]] void run_as_child(pid_t parent, int pipe,
                               const std::function<std::string()>& task) noexcept {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_dump{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core_dump);
  const File result = detach_from_files(pipe);
  try {
    if (::getppid() == parent) result.write(bytes_of(task() + kEndOfResult));
  } catch (...) {
    // Unwinding any further would go on with the parent's work.
  }
  ::_exit(0);
}

void on_crash(int signal) {
  if (!has_loaded_driver) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  if (const char* path = file_to_remove) ::unlink(path);
  [[maybe_unused]] const auto written =
      ::write(STDERR_FILENO, crash_message, std::strlen(crash_message));
  ::_exit(crash_status);
}

}  // namespace

bool shows_gpu() {
  return std::any_of(kGpuDeviceFiles.begin(), kGpuDeviceFiles.end(), any_file_matches);
}

bool has_room_for_drivers() {
  return std::all_of(kMemoryLimits.begin(), kMemoryLimits.end(),
                     [](auto resource) { return limit_on(resource) >= kRoomForDrivers; });
}

std::string driver_fingerprint() {
  utsname system{};
  ::uname(&system);
  std::string text = formatted("{}\n", static_cast<const char*>(system.release));
  for (const auto resource : kMemoryLimits) text += formatted("{}\n", limit_on(resource));
  for (const char* path : kDriverLists) {
    struct stat status {};
    ::stat(path, &status);
    text += formatted("{}.{}\n", status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
  }
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view setting = *variable;
    for (const char* start : kDriverVariables) {
      if (setting.starts_with(start)) text.append(setting) += '\n';
    }
  }
  return text;
}

std::optional<std::string> run_in_child_process(const std::function<std::string()>& task) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail("make a pipe");
  const File from_child = File::adopt(ends[0]);
  std::optional<File> to_parent = File::adopt(ends[1]);
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  if (child < 0) fail("start a process");
  if (child == 0) run_as_child(parent, ends[1], task);
  to_parent.reset();

  std::string result;
  std::array<std::uint8_t, 256> piece{};
  while (const std::size_t size = from_child.read(piece)) result += text_of({piece.data(), size});
  while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  if (!result.ends_with(kEndOfResult)) return std::nullopt;
  result.pop_back();
  return result;
}

void report_driver_crashes(const char* message, int status) {
  crash_message = message;
  crash_status = status;
  for (const int signal : kCrashSignals) std::signal(signal, on_crash);
}

void note_driver_loaded() { has_loaded_driver = true; }

void remove_on_driver_crash(const std::string& path) {
  static const std::string kept = path;
  file_to_remove = kept.c_str();
}

void close_gpus_after_exit() noexcept {
  if (!has_loaded_driver) return;
  // The kernel gives the first namespace of processes this fixed number.
  constexpr ino_t kFirstNamespace = 0xeffffffc;
  struct stat own {};
  if (::stat("/proc/self/ns/pid", &own) != 0 || own.st_ino != kFirstNamespace) return;
  try {
    close_after_exit([](const std::string& path) {
      return std::any_of(kGpuDeviceFiles.begin(), kGpuDeviceFiles.end(), [&](const char* pattern) {
        return ::fnmatch(pattern, path.c_str(), 0) == 0;
      });
    });
  } catch (const std::exception&) {
    // The exit only takes longer.
  }
}

void close_after_exit(const std::function<bool(const std::string&)>& is_kept) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail("make a pipe");
  std::vector<int> others;
  bool keeps_any = false;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const auto descriptor =
        static_cast<int>(parse_unsigned(entry.path().filename().string()).value());
    std::error_code closed;
    if (is_kept(std::filesystem::read_symlink(entry, closed).string())) {
      keeps_any = true;
    } else if (descriptor != ends[0]) {
      others.push_back(descriptor);
    }
  }
  // This uses clone, since fork() would run the handlers that drivers have registered.
  if (!keeps_any || ::syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) != 0) return;

  for (const int other : others) ::close(other);
  [[maybe_unused]] const int left_folder = ::chdir("/");
  // The pipe ends when the parent does.
  char byte = 0;
  [[maybe_unused]] const auto count = ::read(ends[0], &byte, 1);
  ::_exit(0);
}

}  // namespace vkmr::os
