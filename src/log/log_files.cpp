#include "log/log_files.hpp"

#include <algorithm>

#include "archive/decoder.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "log/http_files.hpp"
#include "os/folder.hpp"

namespace vkmr {
namespace {

class FolderFiles final : public LogFiles {
 public:
  explicit FolderFiles(std::string folder) : folder_(std::move(folder)) {}

  void read(const std::string& path, std::size_t limit, FileBuffer& into) const override {
    const std::string name = formatted("{}/{}", folder_, path);
    // Opening a named pipe might wait for ever.
    const os::EntryKind kind = os::kind_at(name);
    if (kind == os::EntryKind::missing) throw MissingFileError("it is missing");
    if (kind != os::EntryKind::file) throw InputError("it is not a regular file");
    const os::File file = os::File::open(name);
    const std::uint64_t size = file.version().value_or(os::FileVersion{}).size;
    if (size > limit) refuse_large_file(limit);
    into.resize(file.read_at(0, into.resize(static_cast<std::size_t>(size))));
  }

 private:
  std::string folder_;
};

}  // namespace

void inflate_whole(Bytes gzipped, std::size_t limit, FileBuffer& into) {
  for (std::size_t room = 8 * gzipped.size();; room *= 4) {
    const auto size =
        decode_whole(Compression::gzip, gzipped, into.resize(std::min(room, limit) + 1));
    if (size) return static_cast<void>(into.resize(*size));
    if (room >= limit)
      throw LargeFileError("it inflates to more than the limit of {}", format_size(limit));
  }
}

bool is_url(std::string_view place) {
  const std::string start = lower_case(place.substr(0, 8));
  return start.starts_with("http://") || start.starts_with("https://");
}

std::unique_ptr<LogFiles> open_log_files(const std::string& place) {
  if (is_url(place)) return open_http_files(place);
  const os::EntryKind kind = os::kind_at(place);
  if (kind == os::EntryKind::folder) return std::make_unique<FolderFiles>(place);
  throw InputError(
      "{}; a log is a folder, or a URL with https:// or http://",
      kind == os::EntryKind::missing ? "there is no such folder" : "it is not a folder");
}

void refuse_large_file(std::size_t limit) {
  throw LargeFileError("it is larger than the limit of {}", format_size(limit));
}

}  // namespace vkmr
