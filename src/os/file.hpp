#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/bytes.hpp"

namespace vkmr::os {

/// What tells one version of a regular file from another.
struct FileVersion {
  std::uint64_t size = 0;
  /// When the content was last written. Any writer can set this time back.
  std::int64_t modified = 0;
  /// When the content, the names or the attributes last changed. Only the system sets this time.
  std::int64_t changed = 0;
  bool has_name = true;
};

/// An open file, pipe or terminal, in binary mode. Paths are UTF-8.
/// Failures throw InputError with the system's cause; the caller adds the name.
class File {
 public:
  static File open(const std::string& path);
  /// An existing file, for reading and for writing in place.
  static File open_for_update(const std::string& path);
  /// An empty file for reading and writing that vanishes with the process. Use it inside
  /// on_temporary_file().
  static File temporary();
  /// The reading end of a new pipe, and then its writing end.
  static std::pair<File, File> pipe();
  static File standard_input();
  static File standard_output();
  static File standard_error();
  /// A descriptor of the C library, which stays open.
  static File borrow(int descriptor);
  /// Takes over a descriptor or a HANDLE. Only code in os/ should call it.
  static File adopt(std::intptr_t handle) { return {handle, true}; }

  File(File&& other) noexcept
      : handle_(other.handle_), owned_(std::exchange(other.owned_, false)) {}
  File& operator=(File&&) = delete;
  ~File();

  /// Waits for some bytes. Returns 0 at the end, and soon after `cancelled` is set.
  [[nodiscard]] std::size_t read(MutableBytes into,
                                 const std::atomic<bool>* cancelled = nullptr) const;
  /// Fills `into` unless the file ends first. Safe from several threads.
  [[nodiscard]] std::size_t read_at(std::uint64_t offset, MutableBytes into) const;
  void write(Bytes bytes) const;
  /// Returns once a short write would not have to wait for a reader.
  void wait_until_writable() const;
  void write_at(std::uint64_t offset, Bytes bytes) const {
    seek(offset);
    write(bytes);
  }

  /// Cuts a regular file, or adds zeros.
  void resize(std::uint64_t size) const;
  /// Returns once what was written would survive a power cut.
  void flush_to_disk() const;
  /// Lets the disk begin on those bytes, where the system can, so that a later flush is short.
  void start_flush(std::uint64_t offset, std::uint64_t size) const;

  /// Returns nothing unless this is a regular file.
  [[nodiscard]] std::optional<FileVersion> version() const;
  /// Returns nothing unless this is a disk, or a part of one, that tells its size.
  [[nodiscard]] std::optional<std::uint64_t> disk_size() const;
  [[nodiscard]] std::uint64_t position() const;
  void seek(std::uint64_t offset) const;

  [[nodiscard]] bool is_terminal() const;
  [[nodiscard]] bool is_pipe() const;
  /// Asks for a larger buffer if this is a pipe, so that both ends wake less often.
  void widen_pipe() const;

  /// The descriptor or the HANDLE. Only code in os/ should use it.
  [[nodiscard]] std::intptr_t native_handle() const { return handle_; }

 private:
  File(std::intptr_t handle, bool owned) : handle_(handle), owned_(owned) {}

  std::intptr_t handle_;
  bool owned_;
};

/// Where temporary files go.
std::string temporary_folder();

/// Runs an action on a temporary file. Its InputError then names the folder of those files, and no
/// input that was being read at the time.
void on_temporary_file(const std::function<void()>& action);

bool is_regular_file(const std::string& path);

/// Whether `path` leads to that open regular file.
bool is_named(const File& file, const std::string& path);

/// The size of the regular file at `path`, unless it is one of this process's standard streams.
std::optional<std::uint64_t> size_of_separate_file(const std::string& path);

/// Up to `limit` bytes from the start of a regular file. Nothing if there is none at `path`:
/// opening anything else, such as a named pipe, might wait for ever.
std::optional<std::vector<std::uint8_t>> read_regular_file(const std::string& path,
                                                           std::size_t limit);

/// The first 8 KiB of one of the system's own files. Empty if it cannot be read.
std::string read_setting(const std::string& path);

/// Leaves any file that exists as it is.
void create_if_missing(const std::string& path);

/// Creates the folder and those above it, as far as they are missing.
void make_folders(const std::string& path);

/// File times move in ticks of a few milliseconds. This waits until the tick of `version` is over,
/// so that any later write gives another version.
void wait_for_next_tick(const FileVersion& version);

}  // namespace vkmr::os
