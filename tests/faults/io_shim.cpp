// Preloaded into vkmr, this disturbs its reading, writing and saving as VKMR_TEST_IO says. See
// docs/testing.md.

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

std::atomic<ssize_t> bytes_read = 0;

/// FAULT or FAULT:NUMBER.
const char* setting() {
  const char* value = std::getenv("VKMR_TEST_IO");  // NOLINT(concurrency-mt-unsafe): none is set
  return value != nullptr ? value : "";
}

bool asked_for(std::string_view fault) {
  const std::string_view value = setting();
  return value.substr(0, value.find(':')) == fault;
}

int number_or(int usual) {
  const std::size_t colon = std::string_view(setting()).find(':');
  return colon == std::string_view::npos ? usual : std::atoi(setting() + colon + 1);
}

/// Usually, past what is read before an engine starts.
int undisturbed_bytes() { return number_or(200'000); }

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

int fail_with(int error) {
  errno = error;
  return -1;
}

/// Every other time, for each kind of call.
template <class Call>
bool is_interrupted() {
  thread_local unsigned calls = 0;
  return asked_for("interrupt") && ++calls % 2 == 1;
}

/// Between interruptions, calls do only half their work.
size_t portion(size_t size) { return asked_for("interrupt") ? size - size / 2 : size; }

void require(bool succeeded) {
  if (!succeeded) std::abort();
}

void change_input() {
  constexpr const char* kInput = "/proc/self/fd/0";
  if (asked_for("unlink")) {
    std::array<char, 4096> path{};
    require(::readlink(kInput, path.data(), path.size() - 1) > 0 && ::unlink(path.data()) == 0);
  }
  if (asked_for("shrink")) require(::truncate(kInput, undisturbed_bytes()) == 0);
  if (!asked_for("overwrite") && !asked_for("backdate") && !asked_for("grow")) return;

  struct stat before {};
  const int file = ::open(kInput, O_WRONLY);
  require(::fstat(file, &before) == 0);
  require(::pwrite(file, "?", 1, asked_for("grow") ? before.st_size : before.st_size - 2) == 1);
  const std::array times{before.st_atim, before.st_mtim};
  if (asked_for("backdate")) {
    require(::futimens(file, times.data()) == 0);
    ::unlink("other-name");
  }
  ::close(file);
}

/// Also if it was opened again, by its name.
bool is_standard_input(int file) {
  struct stat one {};
  struct stat input {};
  return ::fstat(file, &one) == 0 && ::fstat(STDIN_FILENO, &input) == 0 &&
         one.st_dev == input.st_dev && one.st_ino == input.st_ino;
}

/// Counts a step in the saving of a file. Returns whether it is to fail.
bool strikes_step() {
  static int steps = 0;
  if (++steps != number_or(0)) return false;
  if (!asked_for("fail_step") && !asked_for("term_step")) return false;
  std::fputs("struck\n", stderr);
  if (asked_for("term_step")) ::kill(::getpid(), SIGTERM);
  return asked_for("fail_step");
}

template <class Read>
ssize_t disturb(int file, size_t size, const Read& read) {
  if (!is_standard_input(file)) return read(size);
  if (is_interrupted<Read>()) return fail_with(EINTR);
  if (bytes_read >= undisturbed_bytes()) {
    if (asked_for("error")) return fail_with(EIO);
    if (asked_for("ctrl_c")) ::kill(::getpid(), SIGINT);
    static std::atomic<bool> changed = false;
    if (!changed.exchange(true)) change_input();
  }
  const ssize_t count = read(portion(size));
  bytes_read += std::max<ssize_t>(count, 0);
  return count;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved

[[gnu::visibility("default")]] ssize_t read(int file, void* into, size_t size) {
  return disturb(file, size,
                 [&](size_t most) { return real<decltype(read)>("read")(file, into, most); });
}

[[gnu::visibility("default")]] ssize_t pread(int file, void* into, size_t size, off_t offset) {
  return disturb(file, size, [&](size_t most) {
    return real<decltype(pread)>("pread")(file, into, most, offset);
  });
}

[[gnu::visibility("default")]] ssize_t write(int file, const void* bytes, size_t size) {
  if (file == STDOUT_FILENO && is_interrupted<decltype(write)>()) return fail_with(EINTR);
  return real<decltype(write)>("write")(file, bytes, file == STDOUT_FILENO ? portion(size) : size);
}

[[gnu::visibility("default")]] int poll(pollfd* files, nfds_t count, int timeout) {
  if (is_interrupted<decltype(poll)>()) return fail_with(EINTR);
  return real<decltype(poll)>("poll")(files, count, timeout);
}

[[gnu::visibility("default")]] int fsync(int file) {
  return strikes_step() ? fail_with(EIO) : real<decltype(fsync)>("fsync")(file);
}

[[gnu::visibility("default")]] int linkat(int from_folder, const char* from, int to_folder,
                                          const char* to, int flags) noexcept {
  if (strikes_step()) return fail_with(EIO);
  return real<decltype(linkat)>("linkat")(from_folder, from, to_folder, to, flags);
}

[[gnu::visibility("default")]] int rename(const char* from, const char* to) noexcept {
  return strikes_step() ? fail_with(EIO) : real<decltype(rename)>("rename")(from, to);
}

/// Without /proc, a draft must have a name from the start.
[[gnu::visibility("default")]] int access(const char* path, int mode) noexcept {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): none is set
  const bool hides_proc = std::getenv("VKMR_TEST_NO_PROC") != nullptr;
  if (hides_proc && std::string_view(path).starts_with("/proc/")) return fail_with(ENOENT);
  return real<decltype(access)>("access")(path, mode);
}

[[gnu::visibility("default")]] void* dlopen(const char* name, int flags) noexcept {
  if (asked_for("note_vulkan") && name != nullptr &&
      std::string_view(name).starts_with("libvulkan.")) {
    ::close(::creat("sought-vulkan", 0600));
  }
  return real<decltype(dlopen)>("dlopen")(name, flags);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
