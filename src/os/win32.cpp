#include "os/win32.hpp"

#include <array>

#include "base/error.hpp"

namespace vkmr::os {

void fail(std::string_view action, DWORD error) {
  // std::system_category gives this text in a legacy code page.
  std::array<wchar_t, 512> buffer{};
  const DWORD size = ::FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      nullptr, error, 0, buffer.data(), static_cast<DWORD>(buffer.size()), nullptr);
  std::wstring_view cause(buffer.data(), size);
  cause = cause.substr(0, cause.find_last_not_of(L". \r\n") + 1);
  if (cause.empty()) throw InputError("cannot {}: error {}", action, error);
  throw InputError("cannot {}: {}", action, to_utf8(cause));
}

std::wstring native_path(const std::string& path) {
  constexpr std::size_t kLongestFolder = MAX_PATH - 13;
  std::wstring given = to_utf16(path);
  const std::wstring full = text_from([&](wchar_t* buffer, DWORD size) {
    return ::GetFullPathNameW(given.c_str(), size, buffer, nullptr);
  });
  if (full.size() <= kLongestFolder || full.starts_with(LR"(\\?\)")) return given;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

HANDLE open_handle(const std::string& path, DWORD access, DWORD disposition, DWORD flags,
                   DWORD sharing) {
  const std::wstring native = native_path(path);
  return ::CreateFileW(native.c_str(), access, sharing, nullptr, disposition, flags, nullptr);
}

std::string to_utf8(std::wstring_view text) {
  std::string result(3 * text.size(), '\0');
  const int size = ::WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, text.data(),
                                         static_cast<int>(text.size()), result.data(),
                                         static_cast<int>(result.size()), nullptr, nullptr);
  if (size == 0 && !text.empty()) throw InputError("the text is not valid UTF-16");
  result.resize(static_cast<std::size_t>(size));
  return result;
}

std::wstring to_utf16(std::string_view text) {
  std::wstring result(text.size(), L'\0');
  const int size = ::MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                         result.data(), static_cast<int>(result.size()));
  result.resize(static_cast<std::size_t>(size));
  return result;
}

}  // namespace vkmr::os
