#include "os/win32.hpp"
// It needs the types of windows.h.
#include <shellapi.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "os/process.hpp"

namespace vkmr::os {
namespace {

double seconds_used(decltype(&::GetProcessTimes) get_times, HANDLE owner) {
  FILETIME created{};
  FILETIME ended{};
  FILETIME system{};
  FILETIME user{};
  get_times(owner, &created, &ended, &system, &user);
  return static_cast<double>(ticks_of(system) + ticks_of(user)) / 1e7;
}

}  // namespace

std::vector<std::string> start_process(int /*argc*/, char** /*argv*/) {
  // main's arguments have lost every character that the legacy code page lacks.
  int count = 0;
  const auto release = [](wchar_t** memory) { ::LocalFree(memory); };
  const std::unique_ptr<wchar_t*[], decltype(release)> words(
      ::CommandLineToArgvW(::GetCommandLineW(), &count), release);
  if (!words) fail("read the arguments");
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(to_utf8(words.get()[i]));
  return arguments;
}

std::optional<std::string> environment(const char* name) {
  const std::wstring value = text_from([&](wchar_t* buffer, DWORD size) {
    return ::GetEnvironmentVariableW(to_utf16(name).c_str(), buffer, size);
  });
  if (value.empty()) return std::nullopt;
  return to_utf8(value);
}

std::optional<std::string> cache_folder() { return environment("LOCALAPPDATA"); }

unsigned usable_processors() {
  DWORD_PTR allowed = 0;
  DWORD_PTR present = 0;
  // The masks cover one group of 64, so they count only where they restrict the process.
  if (::GetProcessAffinityMask(::GetCurrentProcess(), &allowed, &present) && allowed != present) {
    return static_cast<unsigned>(std::popcount(allowed));
  }
  return std::max(1U, static_cast<unsigned>(::GetActiveProcessorCount(ALL_PROCESSOR_GROUPS)));
}

unsigned affordable_threads(unsigned wanted) { return wanted; }

std::uint64_t physical_memory() {
  MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
  ::GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
}

std::uint64_t process_id() { return ::GetCurrentProcessId(); }

double cpu_seconds() { return seconds_used(::GetProcessTimes, ::GetCurrentProcess()); }

double thread_cpu_seconds() { return seconds_used(::GetThreadTimes, ::GetCurrentThread()); }

}  // namespace vkmr::os
