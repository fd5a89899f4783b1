#include "log/log_files.hpp"

#include <algorithm>

#include "archive/decoder.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/text_file.hpp"
#include "os/file_common.hpp"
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

void download(HttpClient& client, const std::string& url, std::size_t limit, FileBuffer& into) {
  const auto start_again = [&] {
    into.resize(0);
    return std::nullopt;
  };
  client.get({url, start_again, [&](std::uint64_t offset, Bytes piece) {
                if (offset + piece.size() > limit) refuse_large_file(limit);
                const auto at = static_cast<std::size_t>(offset);
                std::copy(piece.begin(), piece.end(), into.resize(at + piece.size()).data() + at);
                return true;
              }});
}

class ServedFiles final : public LogFiles {
 public:
  ServedFiles(std::string url, const HttpPolicy& policy)
      : url_(std::move(url)), client_(url_, policy) {}

  void read(const std::string& path, std::size_t limit, FileBuffer& into) const override {
    download(client_, os::path_below(url_, path), limit, into);
  }

  void cancel() const override { client_.cancel(); }

 private:
  std::string url_;
  mutable HttpClient client_;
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

std::unique_ptr<LogFiles> open_log_files(const std::string& place, const HttpPolicy& policy) {
  if (is_url(place)) return std::make_unique<ServedFiles>(place, policy);
  const os::EntryKind kind = os::kind_at(place);
  if (kind == os::EntryKind::folder) return std::make_unique<FolderFiles>(place);
  throw InputError(
      "{}; a log is a folder, or a URL with https:// or http://",
      kind == os::EntryKind::missing ? "there is no such folder" : "it is not a folder");
}

Checkpoint parse_checkpoint_of_log(std::string_view text, bool is_served) {
  Checkpoint checkpoint = parse_checkpoint(text);
  const bool is_unsigned = text.find(kSignatureMark) == std::string_view::npos;
  checkpoint.may_be_cut =
      checkpoint.is_note() && (!(text.ends_with('\n') || (text.ends_with('=') && !is_unsigned)) ||
                               (is_served && is_unsigned));
  return checkpoint;
}

Checkpoint load_checkpoint(const std::string& place, const HttpPolicy& policy) {
  if (!is_url(place)) return parse_checkpoint(read_up_to(place, kMaxCheckpointSize));
  HttpClient client(place, policy);
  FileBuffer file;
  download(client, place, kMaxCheckpointSize, file);
  return parse_checkpoint_of_log(text_of(file.bytes()), /*is_served=*/true);
}

void refuse_large_file(std::size_t limit) {
  throw LargeFileError("it is larger than the limit of {}", format_size(limit));
}

}  // namespace vkmr
