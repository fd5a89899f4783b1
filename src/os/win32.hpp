#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "os/file.hpp"
#include "os/file_common.hpp"

namespace vkmr::os {

[[noreturn]] void fail(std::string_view action, DWORD error = ::GetLastError());

/// As on Unix, an open file does not stop others from using, replacing or removing it.
inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

// NOLINTNEXTLINE(performance-no-int-to-ptr)
inline HANDLE handle(const File& file) { return reinterpret_cast<HANDLE>(file.native_handle()); }
inline std::intptr_t number(HANDLE handle) { return reinterpret_cast<std::intptr_t>(handle); }

HANDLE open_handle(const std::string& path, DWORD access, DWORD disposition, DWORD flags = 0,
                   DWORD sharing = kShareAll);

/// In units of 100 ns.
inline std::int64_t ticks_of(FILETIME time) {
  return static_cast<std::int64_t>(std::uint64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime);
}

/// Throws InputError for half a surrogate pair, so that no other text is taken in its place.
std::string to_utf8(std::wstring_view text);

/// Bytes that are not UTF-8 become U+FFFD.
std::wstring to_utf16(std::string_view text);

/// The text from a call that takes a buffer and its size, and returns the size it needs if that is
/// too small. Empty if the call fails.
template <class Call>
std::wstring text_from(const Call& call) {
  std::wstring text(MAX_PATH, L'\0');
  while (true) {
    const DWORD size = call(text.data(), static_cast<DWORD>(text.size()));
    const bool fitted = size < text.size();
    text.resize(fitted ? size : size + 1);
    if (fitted) return text;
  }
}

}  // namespace vkmr::os
