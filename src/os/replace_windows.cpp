#include "base/error.hpp"
#include "os/file_common.hpp"
#include "os/replace.hpp"
#include "os/win32.hpp"

namespace vkmr::os {
namespace {

/// An open file cannot be replaced, so the lock is a second file, which vanishes with its handle.
std::string lock_path(const std::string& target) {
  constexpr std::size_t kKeptOfName = 200;
  const std::wstring name = to_utf16(target.substr(beside(target, "").size()));
  const bool splits_pair = name.size() > kKeptOfName && IS_LOW_SURROGATE(name[kKeptOfName]);
  return beside(target,
                to_utf8(name.substr(0, kKeptOfName + (splits_pair ? 1 : 0))) + ".vkmr-lock");
}

}  // namespace

std::string canonical_path(const std::string& path) {
  return is_regular_file(path) ? replacement_target(path) : path;
}

std::string replacement_target(const std::string& path) {
  const HANDLE opened = open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
  if (opened == INVALID_HANDLE_VALUE) {
    if (::GetFileAttributesW(native_path(path).c_str()) != INVALID_FILE_ATTRIBUTES) {
      throw InputError("cannot replace: it is a link that leads nowhere");
    }
    if (beside(path, "") == path) fail("create", ERROR_INVALID_NAME);
    return path;
  }
  const File old = File::adopt(number(opened));
  if (!old.version()) throw InputError("cannot replace: not a regular file");
  const std::wstring resolved = text_from([&](wchar_t* buffer, DWORD size) {
    return ::GetFinalPathNameByHandleW(opened, buffer, size, 0);
  });
  return resolved.empty() ? path : to_utf8(resolved);
}

void check_replaceable(const std::string& target) {
  if (!is_regular_file(target)) return;
  const HANDLE opened = open_handle(target, DELETE, OPEN_EXISTING);
  if (opened == INVALID_HANDLE_VALUE) fail("replace");
  ::CloseHandle(opened);
}

TemporaryName::~TemporaryName() {
  if (!path.empty()) ::DeleteFileW(native_path(path).c_str());
}

Draft::Draft(std::string target, Bytes content, Durability durability)
    : target_(std::move(target)), durability_(durability) {
  std::string path = beside(target_, draft_name(::GetCurrentProcessId()));
  const HANDLE created = open_handle(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW);
  if (created == INVALID_HANDLE_VALUE) fail("create");
  name_.path = std::move(path);
  file_.emplace(File::adopt(number(created)));
  file_->write(content);
  if (durability_ == Durability::survives_power_loss && !content.empty()) file_->flush_to_disk();
}

void Draft::backdate(const FileVersion& version) const {
  const FILETIME time{static_cast<DWORD>(version.modified),
                      static_cast<DWORD>(version.modified >> 32)};
  ::SetFileTime(handle(*file_), nullptr, nullptr, &time);
}

void Draft::install() {
  file_.reset();
  const DWORD wait = durability_ == Durability::survives_power_loss ? MOVEFILE_WRITE_THROUGH : 0;
  const std::wstring from = native_path(name_.path);
  const std::wstring to = native_path(target_);
  if (!::MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING | wait)) fail("replace");
  name_.path.clear();
}

Backup::Backup(std::string target) : target_(std::move(target)) {
  std::string path = beside(target_, draft_name(::GetCurrentProcessId()));
  if (::CreateHardLinkW(native_path(path).c_str(), native_path(target_).c_str(), nullptr)) {
    name_.path = std::move(path);
  } else {
    is_lost_ = is_regular_file(target_);
  }
}

void Backup::restore() {
  if (is_lost_) throw InputError("the file system has kept no copy of the old file");
  if (name_.path.empty()) return remove_file(target_);
  const std::wstring from = native_path(name_.path);
  const std::wstring to = native_path(target_);
  if (!::MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING)) fail("replace");
  name_.path.clear();
}

void remove_file(const std::string& path) {
  const std::wstring native = native_path(path);
  if (!::DeleteFileW(native.c_str())) fail("remove");
}

std::optional<WriterLock> WriterLock::acquire(const std::string& target,
                                              const std::function<void()>& before_waiting) {
  if (!is_regular_file(target)) return std::nullopt;
  const std::string path = lock_path(target);
  // A file that is just being removed denies access for a moment.
  int denials_left = 5;
  for (bool has_waited = false;; ::Sleep(kCancelCheckMs)) {
    const HANDLE opened =
        open_handle(path, GENERIC_WRITE, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, /*sharing=*/0);
    if (opened != INVALID_HANDLE_VALUE) return WriterLock(File::adopt(number(opened)));
    const DWORD error = ::GetLastError();
    if (error == ERROR_ACCESS_DENIED && denials_left-- > 0) continue;
    if (error != ERROR_SHARING_VIOLATION) fail("create", error);
    if (!std::exchange(has_waited, true)) before_waiting();
  }
}

}  // namespace vkmr::os
