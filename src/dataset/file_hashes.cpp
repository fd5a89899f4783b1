#include "dataset/file_hashes.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/task_group.hpp"
#include "dataset/file_lanes.hpp"
#include "hash/sha256/stream.hpp"
#include "input/bytes/byte_input.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

/// Larger files wait until all sizes are known, so that they can be shared out fairly.
constexpr std::uint64_t kLargestSmallFile = kMiB;

struct LargeFile {
  std::uint64_t size;
  FolderEntry* entry;
};

struct FolderHashing {
  FolderListing& listing;
  unsigned most_threads;
  bool cross_checks;
  std::atomic<std::uint64_t>& bytes_read;
  const std::function<bool()>& asks_to_stop;

  /// Hashes the small files as they are listed, and returns the large ones.
  std::vector<LargeFile> hash_small_files() {
    Mutex mutex;
    std::vector<LargeFile> large;
    run_threads(most_threads, [&, taken = std::vector<FolderEntry*>()](FileLanes& lanes) mutable {
      if (taken.empty()) taken = listing.take_files(/*may_wait=*/lanes.is_idle());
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

  /// The largest file goes first. A thread fills further lanes only up to its share of the bytes,
  /// since a file goes faster on a thread of its own.
  void hash_large_files(std::vector<LargeFile> files) {
    std::sort(files.begin(), files.end(),
              [](const LargeFile& a, const LargeFile& b) { return a.size < b.size; });
    std::uint64_t share = 0;
    for (const LargeFile& file : files) share += file.size / most_threads;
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

  /// `take_file` tries to start one more file in a thread's lanes, and returns whether it found
  /// one. Each thread has its own copy of it.
  void run_threads(std::size_t useful_threads, const std::function<bool(FileLanes&)>& take_file) {
    if (useful_threads == 0) return;
    const std::size_t threads = std::min<std::size_t>(most_threads, useful_threads);
    const auto lane_count = static_cast<std::size_t>(
        std::clamp<std::uint64_t>(os::most_open_files() / 2 / threads, 1, sha256::stream_lanes()));
    std::atomic<bool> cancelled = false;
    const auto work = [&] {
      FileLanes lanes(listing, lane_count, cross_checks);
      const auto own_take_file = take_file;
      std::uint64_t unreported = 0;
      while (!cancelled) {
        if (asks_to_stop()) throw Cancelled();
        if (lanes.has_room() && own_take_file(lanes)) continue;
        if (lanes.is_idle()) break;
        unreported += lanes.advance();
        if (unreported >= kMiB) bytes_read += std::exchange(unreported, 0);
      }
      bytes_read += unreported;
    };
    TaskGroup tasks([&] {
      cancelled = true;
      listing.cancel();
    });
    for (std::size_t i = 1; i < threads; ++i) {
      tasks.try_start([&] {
        os::keep_files_to_this_thread();
        work();
      });
    }
    tasks.finish(work);
  }
};

}  // namespace

void hash_files(FolderListing& listing, const ReadOptions& options,
                std::atomic<std::uint64_t>& bytes_read) {
  FolderHashing work{listing, os::threads_within(options.most_threads), options.cross_checks,
                     bytes_read, options.asks_to_stop};
  work.hash_large_files(work.hash_small_files());
}

Digest hash_file(const std::string& path) {
  ByteInput input(os::open_listed_file(path, /*follows_links=*/true));
  sha256::Stream stream = sha256::start_stream();
  input.read_unchanged(
      [&] { input.stream().read_count(UINT64_MAX, [&](Bytes piece) { stream.update(piece); }); });
  return stream.finish();
}

Digest hash_link(const std::string& path) { return sha256::hash(bytes_of(os::link_text(path))); }

}  // namespace vkmr
