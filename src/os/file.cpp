#include "os/file.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "os/file_common.hpp"

namespace vkmr::os {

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
