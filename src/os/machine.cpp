#include "os/machine.hpp"

#ifdef _WIN32
#include "os/win32.hpp"
#else
#include <sys/utsname.h>
#endif
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "os/file.hpp"

namespace vkmr::os {
namespace {

constexpr const char* kUnknown = "unknown";

#ifdef _WIN32

std::optional<std::string> registry_text(const wchar_t* key, const wchar_t* name) {
  std::array<wchar_t, 256> text{};
  DWORD size = sizeof text;
  if (::RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, nullptr, text.data(), &size) !=
      ERROR_SUCCESS) {
    return std::nullopt;
  }
  return to_utf8(text.data());
}

#else

/// The value on the first line that reads `KEY : VALUE` or `KEY="VALUE"`.
std::optional<std::string> value_in(const std::string& path, std::string_view key) {
  const std::string text = formatted("\n{}", read_setting(path));
  const std::size_t line = text.find(formatted("\n{}", key));
  if (line == std::string::npos) return std::nullopt;
  const std::size_t begin =
      std::min(text.find_first_not_of(" \t:=\"", line + 1 + key.size()), text.size());
  return text.substr(begin, text.find_first_of("\"\n", begin) - begin);
}

#endif

}  // namespace

std::string processor_name() {
#if defined(_WIN32)
  return registry_text(LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", L"ProcessorNameString")
      .value_or(kUnknown);
#elif defined(__APPLE__)
  std::array<char, 256> name{};
  std::size_t size = name.size() - 1;
  return ::sysctlbyname("machdep.cpu.brand_string", name.data(), &size, nullptr, 0) == 0
             ? name.data()
             : kUnknown;
#else
  // Arm's kernels name only the board.
  if (auto name = value_in("/proc/cpuinfo", "model name")) return *name;
  return value_in("/proc/cpuinfo", "Model").value_or(kUnknown);
#endif
}

std::string system_name() {
#ifdef _WIN32
  const auto build =
      registry_text(LR"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)", L"CurrentBuild");
  return formatted("Windows (build {})", build.value_or(kUnknown));
#else
  utsname system{};
  if (::uname(&system) < 0) return kUnknown;
  const auto text = [](const char* field) { return std::string_view(field); };
  const std::string kernel =
      formatted("{} {}, {}", text(system.sysname), text(system.release), text(system.machine));
  const auto distribution = value_in("/etc/os-release", "PRETTY_NAME");
  return distribution ? formatted("{}, {}", *distribution, kernel) : kernel;
#endif
}

}  // namespace vkmr::os
