#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "dataset/folder_listing.hpp"
#include "hash/sha256/stream.hpp"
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

/// The files that one thread hashes side by side. A file that ends gives its lane to the next.
class FileLanes {
 public:
  FileLanes(const FolderListing& listing, std::size_t lanes, bool cross_checks)
      : cross_checks_(cross_checks) {
    while (lanes_.size() < lanes) lanes_.push_back({std::make_unique<FileReader>(listing)});
  }

  [[nodiscard]] bool is_idle() const { return streams_.empty(); }
  [[nodiscard]] bool has_room() const { return streams_.size() < lanes_.size(); }

  /// The sum of the sizes of the files in the lanes.
  [[nodiscard]] std::uint64_t total_size() const { return total_size_; }

  /// Needs has_room(). Open a file with the reader, and then call start() to give it a lane.
  FileReader& free_reader() { return *lanes_[streams_.size()].reader; }

  void start() {
    total_size_ += free_reader().size();
    if (cross_checks_) lanes_[streams_.size()].plain = sha256::start_plain_stream();
    streams_.push_back(sha256::start_stream());
  }

  /// Finishes the files that have ended, or else hashes the same number of bytes of each file.
  /// Returns how many bytes it hashed in all.
  std::size_t advance() {
    const std::size_t busy = streams_.size();
    std::size_t finished_bytes = 0;
    std::size_t least = kFilePieceSize;
    for (std::size_t lane = busy; lane-- > 0;) {
      const std::size_t size = lanes_[lane].reader->peek().size();
      least = std::min(least, size);
      if (size >= sha256::kBlockSize) continue;
      finished_bytes += size;
      finish(lane);
    }
    if (streams_.size() < busy) return finished_bytes;

    least -= least % sha256::kBlockSize;
    pieces_.clear();
    for (std::size_t lane = 0; lane < busy; ++lane) pieces_.push_back(take(lanes_[lane], least));
    sha256::update_streams(streams_, pieces_);
    return least * busy;
  }

 private:
  struct Lane {
    std::unique_ptr<FileReader> reader;
    /// Only for a cross-check.
    std::unique_ptr<LeafStream> plain;
  };

  static Bytes take(Lane& lane, std::size_t count) {
    const Bytes piece = lane.reader->take(count);
    if (lane.plain) lane.plain->update(piece);
    return piece;
  }

  void finish(std::size_t index) {
    Lane& lane = lanes_[index];
    streams_[index].update(take(lane, lane.reader->peek().size()));
    const Digest digest = streams_[index].finish();
    if (lane.plain && lane.plain->finish() != digest) {
      throw MismatchError("{}: cross-check failed: the reference gives it another SHA-256",
                          printable(lane.reader->path()));
    }
    lane.reader->entry().digest = digest;
    total_size_ -= lane.reader->size();
    std::swap(lane, lanes_[streams_.size() - 1]);
    streams_[index] = streams_.back();
    streams_.pop_back();
  }

  bool cross_checks_;
  /// The busy lanes come first. Each has the stream with its index.
  std::vector<Lane> lanes_;
  std::vector<sha256::Stream> streams_;
  std::vector<Bytes> pieces_;
  std::uint64_t total_size_ = 0;
};

}  // namespace vkmr
