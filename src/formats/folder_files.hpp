#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "hash/digest.hpp"

// A folder's records are the lines `DIGEST  PATH`, as sha256sum prints them, in the byte order of
// their paths. The digest is the SHA-256 of the file, or with a chunk size the root of its chunks.
// A recorded link has `link DIGEST  PATH`, with the SHA-256 of its text.

namespace vkmr {

/// A file or a recorded link in a folder.
struct FolderFile {
  /// Below the folder, with slashes.
  std::string path;
  bool is_link = false;
  std::uint64_t size = 0;
  Digest digest{};
  /// A fingerprint of the size and times that it had when it was read. No saved tree keeps it.
  std::uint64_t stamp = 0;

  [[nodiscard]] bool has_chunks(std::optional<std::uint64_t> chunk_size) const {
    return chunk_size && !is_link;
  }
  [[nodiscard]] std::uint64_t chunks(std::optional<std::uint64_t> chunk_size) const {
    return has_chunks(chunk_size) ? divide_up(size, *chunk_size) : 0;
  }
};

/// Is shown all the files of a folder in the order of their records, from one thread at a time.
class FileSink {
 public:
  virtual ~FileSink() = default;

  /// If so, a link that should be followed and leads nowhere is shown as a link, and is no error.
  [[nodiscard]] virtual bool takes_dangling_links() const { return false; }

  /// Comes first.
  virtual void on_count(std::uint64_t /*files*/) {}
  /// A file that has chunks comes without its digest, and its leaves follow.
  virtual void on_file(const FolderFile& file) = 0;
  virtual void on_leaves(std::span<const Digest> leaves) = 0;
};

/// Appends the record with its line end.
void append_folder_record(const FolderFile& file, std::string& out);
/// The record without its line end.
std::string folder_record(const FolderFile& file);

/// A path as records have it. Users may start it with ./, as `find .` prints it.
std::string_view path_as_recorded(std::string_view path);

/// The path in one of a folder's records.
std::string path_in_record(std::string_view record);

}  // namespace vkmr
