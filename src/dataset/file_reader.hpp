#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "dataset/folder_listing.hpp"
#include "input/batch_buffer.hpp"
#include "input/bytes/byte_source.hpp"

namespace vkmr {

/// One for each of 16 lanes stays in a core's own cache.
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
      const auto version = file_.emplace(os::open_listed_file(whole_path_)).version();
      if (!version) throw InputError("it is no longer a regular file");
      version_ = *version;
      os::wait_for_next_tick(version_);
      listing_.check_older(version_.changed);
    });
  }

  void close() { file_.reset(); }

  /// The bytes that come next: less than a block of SHA-256 only at the end.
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
    pending_ = {buffer_.data(), file_->read_at(offset_, {buffer_.data(), kFilePieceSize})};
    offset_ += pending_.size();
    // One that grows for ever would never end.
    if (pending_.size() < kFilePieceSize || offset_ > version_.size)
      check_file_unchanged(*file_, version_);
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
