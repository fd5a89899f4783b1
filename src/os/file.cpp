#include "os/file.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/error.hpp"
#include "os/file_common.hpp"
#include "os/folder.hpp"

namespace vkmr::os {

std::optional<FileVersion> File::version() const {
  const EntryStatus status = status_of(*this);
  if (status.kind == EntryKind::missing) throw InputError("cannot read: Bad file descriptor");
  return status.kind == EntryKind::file ? std::optional(status.version) : std::nullopt;
}

bool is_regular_file(const std::string& path) {
  std::error_code unknown;
  return std::filesystem::is_regular_file(native_path(path), unknown);
}

bool is_named(const File& file, const std::string& path) {
  return is_regular_file(path) && status_at(path).id == status_of(file).id;
}

std::optional<std::uint64_t> size_of_separate_file(const std::string& path) {
  static const std::array streams{status_of(File::standard_input()).id,
                                  status_of(File::standard_output()).id,
                                  status_of(File::standard_error()).id};
  if (!is_regular_file(path)) return std::nullopt;
  const EntryStatus status = status_at(path);
  const bool is_stream = std::find(streams.begin(), streams.end(), status.id) != streams.end();
  return status.kind != EntryKind::file || is_stream ? std::nullopt
                                                     : std::optional(status.version.size);
}

void make_folders(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(native_path(path), error);
  if (error) throw InputError("cannot create a folder: {}", error.message());
}

void on_temporary_file(const std::function<void()>& action) {
  try {
    action();
  } catch (InputError& error) {
    error.blame("the temporary folder " + temporary_folder());
    error.set_hint(formatted("set {} to another folder", kTemporaryFolderVariable));
    throw;
  }
}

std::optional<std::vector<std::uint8_t>> read_regular_file(const std::string& path,
                                                           std::size_t limit) {
  if (!is_regular_file(path)) return std::nullopt;
  const File file = File::open(path);
  // The small files of /proc and /sys misstate their size.
  constexpr std::uint64_t kUnstated = 8 * kKiB;
  const std::uint64_t stated = file.version().value_or(FileVersion{}).size;
  std::vector<std::uint8_t> content(std::min<std::uint64_t>(stated + kUnstated, limit));
  content.resize(file.read_at(0, content));
  return content;
}

std::string read_setting(const std::string& path) {
  try {
    const auto bytes = read_regular_file(path, 8 * kKiB);
    return bytes ? std::string(text_of(*bytes)) : "";
  } catch (const InputError&) {
    return "";
  }
}

}  // namespace vkmr::os
