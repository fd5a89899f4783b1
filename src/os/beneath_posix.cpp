#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <optional>
#include <vector>

#include "base/text.hpp"
#include "os/beneath.hpp"
#include "os/file_common.hpp"
#include "os/posix.hpp"
#include "os/replace.hpp"

namespace vkmr::os {
namespace {

/// The bits of st_mode that give the kind, or 0 if nothing has that name.
mode_t type_at(const File& folder, const std::string& name) {
  struct stat status {};
  if (::fstatat(descriptor_of(folder), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0) {
    if (S_ISLNK(status.st_mode))
      throw InputError("'{}' is a symbolic link, and vkmr writes through none", printable(name));
    return status.st_mode & S_IFMT;
  }
  if (errno != ENOENT) fail("open");
  return 0;
}

File open_in(const File& folder, const std::string& name, int flags) {
  const int opened = ::openat(descriptor_of(folder), name.c_str(),
                              flags | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0666);
  if (opened < 0) fail((flags & O_CREAT) != 0 ? "create" : "open");
  return File::adopt(opened);
}

[[noreturn]] void refuse_obstacle(std::string_view cause) {
  throw with_hint(InputError("{}", cause), "move it away, or let --force delete it");
}

File enter_folder(const File& above, const std::string& name, Opening opening) {
  const mode_t type = type_at(above, name);
  if (type != S_IFDIR && opening != Opening::existing) {
    if (type != 0 && opening != Opening::clearing_the_way)
      refuse_obstacle(formatted("the file '{}' stands in the place of a folder", printable(name)));
    // Another thread may be doing the same, so only the opening has to succeed.
    if (type != 0) ::unlinkat(descriptor_of(above), name.c_str(), 0);
    if (::mkdirat(descriptor_of(above), name.c_str(), 0777) != 0 && errno != EEXIST)
      fail("create a folder");
  }
  return open_in(above, name, O_RDONLY | O_DIRECTORY);
}

void remove_folder(const File& above, const std::string& name, const std::string& whole_path,
                   Opening opening) {
  if (::unlinkat(descriptor_of(above), name.c_str(), AT_REMOVEDIR) == 0) return;
  if (opening != Opening::clearing_the_way) refuse_obstacle("a folder stands in its place");
  std::error_code error;
  std::filesystem::remove_all(whole_path, error);
  if (error) fail("delete the folder in its place", error.value());
}

void replace_by_copy(const File& file, const std::string& whole_path) {
  Draft copy(whole_path, {}, Durability::survives_power_loss);
  std::vector<std::uint8_t> piece(kMiB);
  // NOLINTNEXTLINE(bugprone-infinite-loop): the condition reads on.
  for (std::uint64_t offset = 0; const std::size_t count = file.read_at(offset, piece);
       offset += count)
    copy.file().write(Bytes(piece).first(count));
  copy.file().flush_to_disk();
  copy.install();
}

bool has_other_names(const File& file) {
  struct stat status {};
  if (::fstat(descriptor_of(file), &status) != 0) fail("open");
  return status.st_nlink > 1;
}

}  // namespace

OpenedBeneath open_beneath(const std::string& folder, const std::string& path, Opening opening) {
  std::vector<std::string> names = split(path, "/");
  const std::string name = names.back();
  names.pop_back();
  std::optional<File> above(open_to("open", folder, O_RDONLY | O_DIRECTORY));
  for (const std::string& inner : names) {
    File next = enter_folder(*above, inner, opening);
    above.emplace(std::move(next));
  }

  const mode_t type = type_at(*above, name);
  if (type == S_IFDIR && opening != Opening::existing) {
    remove_folder(*above, name, path_below(folder, path), opening);
  } else if (type != 0 && type != S_IFREG) {
    throw InputError("it is not a regular file");
  }
  File file =
      open_in(*above, name, opening == Opening::existing ? O_RDWR : O_RDWR | O_CREAT | O_EXCL);
  const std::optional<FileVersion> version = file.version();
  if (!version) throw InputError("it is not a regular file");
  if (!has_other_names(file)) return {std::move(file), *version};

  replace_by_copy(file, path_below(folder, path));
  File copy = open_in(*above, name, O_RDWR);
  if (has_other_names(copy))
    throw InputError("it has other hard links, and could not be parted from them");
  return {std::move(copy), *version};
}

void flush_file_system([[maybe_unused]] const std::string& path) {
#ifdef __linux__
  if (::syncfs(descriptor_of(open_to("open", path, O_RDONLY))) != 0) fail("write");
#else
  ::sync();
#endif
}

}  // namespace vkmr::os
