#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "dataset/folder_listing.hpp"
#include "input/batch.hpp"
#include "input/bytes/byte_source.hpp"

namespace vkmr {

/// Small enough that the pieces of 16 lanes stay in one core's cache.
inline constexpr std::size_t kFilePieceSize = 64 * kKiB;

/// One file of a listing, read in pieces.
class FileReader {
 public:
  explicit FileReader(const FolderListing& listing) : listing_(listing) {}

  void open(FolderEntry& entry) {
    entry_ = &entry;
    whole_path_ = listing_.root();
    entry.append_path(whole_path_);
    offset_ = 0;
    pending_ = {};
    at_place(path(), [&] {
      const os::EntryStatus status =
          os::status_of(file_.emplace(os::open_listed_file(whole_path_, entry.is_followed_link)));
      if (status.kind != os::EntryKind::file) throw InputError("it is no longer a regular file");
      version_ = status.version;
      listing_.note_status(entry, status);
    });
  }

  void close() { file_.reset(); }

  /// The bytes that come next. They are fewer than a block of SHA-256 only at the end of the file.
  Bytes peek() {
    if (pending_.empty() && file_) at_place(path(), [&] { read_piece(); });
    return pending_;
  }

  Bytes take(std::size_t count) {
    return std::exchange(pending_, pending_.subspan(count)).first(count);
  }

  [[nodiscard]] FolderEntry& entry() const { return *entry_; }
  [[nodiscard]] std::string_view path() const {
    return std::string_view(whole_path_).substr(listing_.root().size());
  }
  [[nodiscard]] std::uint64_t size() const { return version_.size; }

 private:
  void read_piece() {
    const MutableBytes room(buffer_.data(), kFilePieceSize);
    pending_ = room.first(os::read_listed_file(*file_, version_.size, offset_, room));
    offset_ += pending_.size();
    // The listing finds any change in the end, but a file that keeps growing would have no end.
    if (offset_ > version_.size) check_file_unchanged(*file_, version_);
    if (pending_.size() < kFilePieceSize) close();
  }

  const FolderListing& listing_;
  BatchBuffer buffer_{kFilePieceSize};
  FolderEntry* entry_ = nullptr;
  std::string whole_path_;
  std::optional<os::File> file_;
  os::FileVersion version_;
  std::uint64_t offset_ = 0;
  Bytes pending_;
};

}  // namespace vkmr
