#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/format.hpp"

/// What the POSIX and Windows sides of File have in common.
namespace vkmr::os {

/// How soon a waiting read notices that it was cancelled.
inline constexpr int kCancelCheckMs = 50;

#ifdef _WIN32
inline constexpr const char* kTemporaryFolderVariable = "TMP";
inline constexpr const char* kPathSeparators = "/\\:";
/// The path in UTF-16, and in a form that may be longer than MAX_PATH.
std::wstring native_path(const std::string& path);
#else
inline constexpr const char* kTemporaryFolderVariable = "TMPDIR";
inline constexpr const char* kPathSeparators = "/";
inline std::string native_path(const std::string& path) { return path; }
#endif

/// The path of `name` in the folder that holds `path`.
inline std::string beside(const std::string& path, std::string_view name) {
  return path.substr(0, path.find_last_of(kPathSeparators) + 1).append(name);
}

/// The path of something at `path` inside `folder`.
inline std::string path_below(const std::string& folder, std::string_view path) {
  return formatted("{}{}{}", folder, folder.ends_with('/') ? "" : "/", path);
}

/// As much of `size` as one read or write may ask for: macOS and Windows take 32-bit counts.
constexpr std::uint32_t one_transfer(std::size_t size) {
  return static_cast<std::uint32_t>(std::min(size, 1024 * kMiB));
}

/// A name for a file in the making that no other process, running or crashed, has taken.
/// std::random_device would need glibc 2.36.
inline std::string draft_name(std::uint64_t process_id) {
  return formatted(".vkmr-{}-{:x}.tmp", process_id,
                   std::chrono::steady_clock::now().time_since_epoch().count());
}

}  // namespace vkmr::os
