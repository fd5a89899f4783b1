#include <io.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "base/error.hpp"
#include "os/file.hpp"
#include "os/file_common.hpp"
#include "os/win32.hpp"

namespace vkmr::os {
namespace {

/// While it lives, breaks off the reads of a handle once `cancelled` is set. Pipes and consoles
/// cannot be waited for with a timeout.
class ReadCanceller {
 public:
  ReadCanceller(HANDLE file, const std::atomic<bool>& cancelled)
      : file_(file), cancelled_(cancelled), timer_(::CreateThreadpoolTimer(check, this, nullptr)) {
    if (timer_ == nullptr) fail("wait");
    // A negative time counts from now, in units of 100 ns.
    FILETIME first{static_cast<DWORD>(-kCancelCheckMs * 10'000), MAXDWORD};
    ::SetThreadpoolTimer(timer_, &first, kCancelCheckMs, 0);
  }
  ReadCanceller(const ReadCanceller&) = delete;
  ReadCanceller& operator=(const ReadCanceller&) = delete;

  ~ReadCanceller() {
    ::SetThreadpoolTimer(timer_, nullptr, 0, 0);
    ::WaitForThreadpoolTimerCallbacks(timer_, TRUE);
    ::CloseThreadpoolTimer(timer_);
  }

 private:
  static void CALLBACK check(PTP_CALLBACK_INSTANCE /*instance*/, void* context,
                             PTP_TIMER /*timer*/) {
    const auto& self = *static_cast<const ReadCanceller*>(context);
    if (self.cancelled_) ::CancelIoEx(self.file_, nullptr);
  }

  HANDLE file_;
  const std::atomic<bool>& cancelled_;
  PTP_TIMER timer_;
};

// A console holds UTF-16, which plain reads and writes would pass through a legacy code page.

/// Reads one line with its line end. Returns nothing after Ctrl-C, which must not end the input.
std::optional<std::wstring> read_typed_line(HANDLE console) {
  std::wstring line;
  while (!line.ends_with(L'\n')) {
    std::array<wchar_t, 1024> buffer{};
    DWORD count = 0;
    if (!::ReadConsoleW(console, buffer.data(), static_cast<DWORD>(buffer.size()), &count,
                        nullptr) &&
        ::GetLastError() != ERROR_OPERATION_ABORTED) {
      fail("read");
    }
    if (count == 0) return std::nullopt;
    line.append(buffer.data(), count);
  }
  return line;
}

/// Returns typed text as UTF-8: 0 bytes at a line that starts with Ctrl-Z, and nothing if it was
/// interrupted.
std::optional<std::size_t> read_console(HANDLE console, MutableBytes into) {
  constexpr wchar_t kControlZ = 0x1a;
  // What did not fit last time. A process has one console, and one thread reads it at a time.
  static std::string pending;
  if (pending.empty()) {
    const auto line = read_typed_line(console);
    if (!line) return std::nullopt;
    if (line->starts_with(kControlZ)) return 0;
    pending = to_utf8(*line);
  }
  const std::size_t count = std::min(pending.size(), into.size());
  std::copy_n(bytes_of(pending).begin(), count, into.begin());
  pending.erase(0, count);
  return count;
}

void write_console(HANDLE console, Bytes utf8) {
  constexpr std::size_t kMostUnits = 8 * kKiB;  // Old consoles refuse large writes.
  const std::wstring text = to_utf16(text_of(utf8));
  for (std::wstring_view rest = text; !rest.empty();) {
    DWORD count = 0;
    if (!::WriteConsoleW(console, rest.data(),
                         static_cast<DWORD>(std::min(rest.size(), kMostUnits)), &count, nullptr)) {
      fail("write");
    }
    rest.remove_prefix(count);
  }
}

/// Returns the bytes read, 0 at the end, or nothing if the read should be tried again.
std::optional<std::size_t> read_once(HANDLE file, MutableBytes into, OVERLAPPED* place = nullptr) {
  DWORD count = 0;
  if (::ReadFile(file, into.data(), one_transfer(into.size()), &count, place)) {
    // A pipe passes on an empty write as an empty read; its end is an error code.
    const bool empty_write =
        count == 0 && !into.empty() && ::GetNamedPipeInfo(file, nullptr, nullptr, nullptr, nullptr);
    return empty_write ? std::nullopt : std::optional<std::size_t>(count);
  }
  switch (const DWORD error = ::GetLastError()) {
    case ERROR_BROKEN_PIPE:
    case ERROR_HANDLE_EOF:
      return 0;
    case ERROR_MORE_DATA:  // The rest of a pipe's message comes with the next read.
      return count;
    case ERROR_NO_DATA:  // A pipe that does not block is empty.
      ::Sleep(1);
      return std::nullopt;
    case ERROR_OPERATION_ABORTED:
      return std::nullopt;
    default:
      fail("read", error);
  }
}

/// Moves the handle's position.
std::size_t fill_from(const File& file, std::uint64_t offset, MutableBytes into) {
  std::size_t filled = 0;
  while (filled < into.size()) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset + filled);
    place.OffsetHigh = static_cast<DWORD>((offset + filled) >> 32);
    const auto count = read_once(handle(file), into.subspan(filled), &place);
    if (count == 0U) break;
    filled += count.value_or(0);
  }
  return filled;
}

std::uint64_t move_position(const File& file, std::uint64_t distance, DWORD origin) {
  LARGE_INTEGER place{};
  place.QuadPart = static_cast<LONGLONG>(distance);
  if (!::SetFilePointerEx(handle(file), place, &place, origin)) fail("seek");
  return static_cast<std::uint64_t>(place.QuadPart);
}

}  // namespace

File File::open(const std::string& path) {
  const HANDLE opened = open_handle(path, GENERIC_READ, OPEN_EXISTING);
  if (opened != INVALID_HANDLE_VALUE) return {number(opened), true};
  const DWORD error = ::GetLastError();
  // The system only says that access is denied.
  const DWORD attributes = ::GetFileAttributesW(native_path(path).c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    throw InputError("cannot read: Is a directory");
  }
  fail("open", error);
}

File File::open_for_update(const std::string& path) {
  const HANDLE opened = open_handle(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING);
  if (opened == INVALID_HANDLE_VALUE) fail("write");
  return {number(opened), true};
}

void create_if_missing(const std::string& path) {
  const HANDLE opened = open_handle(path, GENERIC_READ, OPEN_ALWAYS);
  if (opened == INVALID_HANDLE_VALUE) fail("create");
  ::CloseHandle(opened);
}

std::string temporary_folder() {
  return to_utf8(
      text_from([](wchar_t* buffer, DWORD size) { return ::GetTempPathW(size, buffer); }));
}

File File::temporary() {
  const std::string path = temporary_folder() + draft_name(::GetCurrentProcessId());
  HANDLE created = INVALID_HANDLE_VALUE;
  on_temporary_file([&] {
    created =
        open_handle(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE);
    if (created == INVALID_HANDLE_VALUE) fail("create a file");
  });
  return {number(created), true};
}

// Handles know no text mode: only the C runtime's descriptors translate CR LF and stop at Ctrl-Z.
std::pair<File, File> File::pipe() {
  HANDLE reading = nullptr;
  HANDLE writing = nullptr;
  if (::CreatePipe(&reading, &writing, nullptr, kMiB) == 0) fail("create a pipe");
  return {adopt(number(reading)), adopt(number(writing))};
}

File File::borrow(int descriptor) {
  if (descriptor < 0) throw InputError("cannot read: Bad file descriptor");
  return {::_get_osfhandle(descriptor), false};
}

File File::standard_input() { return {number(::GetStdHandle(STD_INPUT_HANDLE)), false}; }
File File::standard_output() { return {number(::GetStdHandle(STD_OUTPUT_HANDLE)), false}; }
File File::standard_error() { return {number(::GetStdHandle(STD_ERROR_HANDLE)), false}; }

File::~File() {
  if (owned_) ::CloseHandle(handle(*this));
}

std::size_t File::read(MutableBytes into, const std::atomic<bool>* cancelled) const {
  std::optional<ReadCanceller> canceller;
  if (cancelled != nullptr) canceller.emplace(handle(*this), *cancelled);
  const bool typed = is_terminal();
  while (cancelled == nullptr || !*cancelled) {
    const auto count = typed ? read_console(handle(*this), into) : read_once(handle(*this), into);
    if (count) return *count;
  }
  return 0;
}

std::size_t File::read_at(std::uint64_t offset, MutableBytes into) const {
  // Reads through one handle take turns, so a large one is worth a handle of its own.
  if (into.size() >= 64 * kKiB) {
    const HANDLE own = ::ReOpenFile(handle(*this), GENERIC_READ, kShareAll, 0);
    if (own != INVALID_HANDLE_VALUE) return fill_from(File(number(own), true), offset, into);
  }
  static std::mutex position_mutex;
  const std::lock_guard lock(position_mutex);
  const std::uint64_t before = position();
  const std::size_t filled = fill_from(*this, offset, into);
  seek(before);
  return filled;
}

void File::write(Bytes bytes) const {
  if (is_terminal()) return write_console(handle(*this), bytes);
  std::size_t most = bytes.size();
  while (!bytes.empty()) {
    DWORD count = 0;
    if (!::WriteFile(handle(*this), bytes.data(), one_transfer(std::min(bytes.size(), most)),
                     &count, nullptr)) {
      fail("write");
    }
    if (count == 0) {
      // A pipe that does not block takes nothing of a write that it has no room for.
      most = divide_up(most, std::size_t{2});
      ::Sleep(1);
    }
    bytes = bytes.subspan(count);
  }
}

// Windows cannot tell whether a pipe has room.
void File::wait_until_writable() const {}

void File::resize(std::uint64_t size) const {
  seek(size);
  if (!::SetEndOfFile(handle(*this))) fail("write");
}

void File::flush_to_disk() const {
  if (!::FlushFileBuffers(handle(*this))) fail("write");
}

void File::start_flush(std::uint64_t /*offset*/, std::uint64_t /*size*/) const {}

std::optional<std::uint64_t> File::disk_size() const { return std::nullopt; }

std::uint64_t File::position() const { return move_position(*this, 0, FILE_CURRENT); }

void File::seek(std::uint64_t offset) const { move_position(*this, offset, FILE_BEGIN); }

bool File::is_terminal() const {
  DWORD mode = 0;
  return ::GetFileType(handle(*this)) == FILE_TYPE_CHAR && ::GetConsoleMode(handle(*this), &mode);
}

bool File::is_pipe() const { return ::GetFileType(handle(*this)) == FILE_TYPE_PIPE; }

// Whoever creates a pipe fixes its size.
void File::widen_pipe() const {}

void wait_for_next_tick(const FileVersion& version) {
  // A time further ahead comes from a file server's clock, for which there is no use in waiting.
  constexpr std::int64_t kLongestTick = 200'000;
  while (true) {
    FILETIME now{};
    ::GetSystemTimeAsFileTime(&now);
    if (version.changed < ticks_of(now) || version.changed >= ticks_of(now) + kLongestTick) return;
    ::Sleep(1);
  }
}

}  // namespace vkmr::os
