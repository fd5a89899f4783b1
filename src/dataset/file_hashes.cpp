#include "dataset/file_hashes.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/error.hpp"
#include "base/task_group.hpp"
#include "base/text.hpp"
#include "hash/sha256/messages.hpp"
#include "hash/sha256/plain.hpp"
#include "input/batch_buffer.hpp"
#include "input/bytes/byte_input.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

/// One for each of 16 lanes stays in a core's own cache.
constexpr std::size_t kFilePieceSize = 64 * kKiB;

/// Larger files wait until all sizes are known, so that they can be shared out fairly.
constexpr std::uint64_t kLargestSmallFile = kMiB;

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

/// The files that one thread hashes side by side. One that ends makes room for another.
class FileLanes {
 public:
  FileLanes(const FolderListing& listing, std::size_t lanes, bool cross_checks)
      : cross_checks_(cross_checks) {
    while (lanes_.size() < lanes) lanes_.push_back({std::make_unique<FileReader>(listing)});
  }

  [[nodiscard]] bool is_idle() const { return streams_.empty(); }
  [[nodiscard]] bool has_room() const { return streams_.size() < lanes_.size(); }

  /// Of the files in the lanes.
  [[nodiscard]] std::uint64_t total_size() const { return total_size_; }

  /// If there is room. Its file gets a lane with start().
  FileReader& free_reader() { return *lanes_[streams_.size()].reader; }

  void start() {
    total_size_ += free_reader().size();
    if (cross_checks_) lanes_[streams_.size()].plain = sha256::start_plain_stream();
    streams_.push_back(sha256::start_stream());
  }

  /// Finishes the files that have ended, or else hashes equally much of each. Returns the bytes
  /// hashed.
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
  /// The busy ones come first, each with its stream.
  std::vector<Lane> lanes_;
  std::vector<sha256::Stream> streams_;
  std::vector<Bytes> pieces_;
  std::uint64_t total_size_ = 0;
};

struct LargeFile {
  std::uint64_t size;
  FolderEntry* entry;
};

class FolderHashing {
 public:
  FolderHashing(FolderListing& listing, const FileHashing& hashing,
                std::atomic<std::uint64_t>& bytes_read)
      : listing_(listing),
        threads_(os::affordable_threads(hashing.threads.value_or(os::usable_processors()))),
        cross_checks_(hashing.cross_checks),
        bytes_read_(bytes_read) {}

  /// Returns the others.
  std::vector<LargeFile> hash_small_files() {
    Mutex mutex;
    std::vector<LargeFile> large;
    run_threads(threads_, [&, taken = std::vector<FolderEntry*>()](FileLanes& lanes) mutable {
      if (taken.empty()) taken = listing_.take_files(/*may_wait=*/lanes.is_idle());
      if (taken.empty()) return false;
      FileReader& reader = lanes.free_reader();
      reader.open(*taken.back());
      taken.pop_back();
      if (reader.size() <= kLargestSmallFile) {
        lanes.start();
      } else {
        reader.close();
        const MutexLock lock(mutex);
        large.push_back({reader.size(), &reader.entry()});
      }
      return true;
    });
    return large;
  }

  /// The largest go first. A thread fills further lanes only up to its share of the bytes, since a
  /// file goes faster on a thread of its own.
  void hash_large_files(std::vector<LargeFile> files) {
    std::sort(files.begin(), files.end(),
              [](const LargeFile& a, const LargeFile& b) { return a.size < b.size; });
    std::uint64_t share = 0;
    for (const LargeFile& file : files) share += file.size / threads_;
    Mutex mutex;
    run_threads(files.size(), [&](FileLanes& lanes) {
      MutexLock lock(mutex);
      if (files.empty() ||
          (!lanes.is_idle() && lanes.total_size() + files.back().size / 2 >= share))
        return false;
      FolderEntry& entry = *files.back().entry;
      files.pop_back();
      lock.unlock();
      lanes.free_reader().open(entry);
      lanes.start();
      return true;
    });
  }

 private:
  /// Each thread has its own copy of `take_file`, which returns false if it has none for those
  /// lanes now.
  void run_threads(std::size_t useful_threads, const std::function<bool(FileLanes&)>& take_file) {
    if (useful_threads == 0) return;
    const std::size_t threads = std::min<std::size_t>(threads_, useful_threads);
    const auto lane_count = static_cast<std::size_t>(
        std::clamp<std::uint64_t>(os::most_open_files() / 2 / threads, 1, sha256::stream_lanes()));
    std::atomic<bool> cancelled = false;
    const auto work = [&] {
      FileLanes lanes(listing_, lane_count, cross_checks_);
      const auto own_take_file = take_file;
      std::uint64_t unreported = 0;
      while (!cancelled) {
        if (lanes.has_room() && own_take_file(lanes)) continue;
        if (lanes.is_idle()) break;
        unreported += lanes.advance();
        if (unreported >= kMiB) bytes_read_ += std::exchange(unreported, 0);
      }
      bytes_read_ += unreported;
    };
    TaskGroup tasks([&] {
      cancelled = true;
      listing_.cancel();
    });
    for (std::size_t i = 1; i < threads; ++i) {
      tasks.try_start([&] {
        os::keep_files_to_this_thread();
        work();
      });
    }
    tasks.finish(work);
  }

  FolderListing& listing_;
  unsigned threads_;
  bool cross_checks_;
  std::atomic<std::uint64_t>& bytes_read_;
};

}  // namespace

void hash_files(FolderListing& listing, const FileHashing& hashing,
                std::atomic<std::uint64_t>& bytes_read) {
  FolderHashing work(listing, hashing, bytes_read);
  work.hash_large_files(work.hash_small_files());
}

Digest hash_file(const std::string& path) {
  ByteInput input(os::open_listed_file(path));
  sha256::Stream stream = sha256::start_stream();
  input.read_unchanged(
      [&] { input.stream().read_count(UINT64_MAX, [&](Bytes piece) { stream.update(piece); }); });
  return stream.finish();
}

}  // namespace vkmr
