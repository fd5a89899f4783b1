#pragma once

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "dataset/file_reader.hpp"
#include "dataset/folder_listing.hpp"
#include "hash/sha256/messages.hpp"

namespace vkmr {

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
