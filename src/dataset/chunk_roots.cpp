#include "dataset/chunk_roots.hpp"

#include <algorithm>
#include <vector>

#include "base/task_group.hpp"
#include "dataset/file_chunks.hpp"
#include "engines/leaves.hpp"

namespace vkmr {
namespace {

// One run of the engine has at most this much, so that its leaves take at most 32 MiB.
constexpr std::uint64_t kChunksAtOnce = 1 << 20;
constexpr std::size_t kStretchesAtOnce = 1 << 16;

/// With fewer leaves than this, starting an engine's threads would take longer than the hashing.
constexpr std::size_t kLeavesForEngine = 1 << 15;

class ChunkRoots {
 public:
  ChunkRoots(const std::string& root, const Spec& spec, const ReadOptions& options, FileSink* sink)
      : root_(root),
        scheme_(*spec.scheme),
        chunk_size_(spec.chunk_size.value()),
        options_(options),
        sink_(sink) {}

  void add(FolderEntry& file) {
    std::uint64_t begin = 0;
    do {
      const std::uint64_t chunks =
          std::min(divide_up(file.size - begin, chunk_size_), kChunksAtOnce - chunks_);
      const std::uint64_t end = std::min(file.size, begin + chunks * chunk_size_);
      stretches_.push_back({&file, std::exchange(begin, end), end});
      chunks_ += chunks;
      if (chunks_ == kChunksAtOnce || stretches_.size() == kStretchesAtOnce) hash_stretches();
    } while (begin < file.size);
  }

  void hash_stretches() {
    if (stretches_.empty()) return;
    const std::shared_ptr<Engine> engine = options_.engine_for(scheme_);
    FileChunks source(root_, stretches_, chunk_size_);
    set_source(&source);
    const ScopeExit forget_source([this] { set_source(nullptr); });
    const HashedLeaves leaves(*engine, source, static_cast<std::size_t>(chunks_), report_);

    std::span<Digest> rest = leaves.all();
    for (const FileStretch& stretch : stretches_) {
      const auto count =
          static_cast<std::size_t>(divide_up(stretch.end - stretch.begin, chunk_size_));
      reduce(stretch, rest.first(count), *engine);
      rest = rest.subspan(count);
    }
    stretches_.clear();
    chunks_ = 0;
  }

  /// Safe from any thread.
  std::uint64_t bytes_read() {
    const MutexLock lock(mutex_);
    return earlier_bytes_ + (source_ != nullptr ? source_->finished_bytes() : 0);
  }
  [[nodiscard]] const RunReport& report() const { return report_; }

 private:
  void set_source(const BatchSource* source) {
    const MutexLock lock(mutex_);
    if (source_ != nullptr) earlier_bytes_ += source_->finished_bytes();
    source_ = source;
  }

  /// Overwrites the leaves.
  void reduce(const FileStretch& stretch, std::span<Digest> leaves, Engine& engine) {
    FolderEntry& file = *stretch.file;
    if (sink_ != nullptr && stretch.begin == 0) {
      file.describe(described_);
      sink_->on_file(described_);
    }
    if (file.kind != os::EntryKind::file) return;
    if (sink_ != nullptr && !leaves.empty()) sink_->on_leaves(leaves);

    if (stretch.begin == 0) range_ = CompactRange(engine.scheme());
    if (leaves.size() >= kLeavesForEngine || (options_.cross_checks && file.size > chunk_size_)) {
      range_ = with_leaves(engine, range_, leaves);
    } else {
      range_.append_all(0, leaves);
    }
    if (stretch.end == file.size && (file.size > 0 || scheme_.empty_root))
      file.digest = engine.root(range_);
  }

  const std::string& root_;
  const Scheme& scheme_;
  std::uint64_t chunk_size_;
  const ReadOptions& options_;
  FileSink* sink_;

  /// What the next run will hash.
  std::vector<FileStretch> stretches_;
  std::uint64_t chunks_ = 0;
  /// The tree of the file whose leaves came last.
  CompactRange range_{scheme_};
  FolderFile described_;
  RunReport report_;

  Mutex mutex_;
  const BatchSource* source_ VKMR_GUARDED_BY(mutex_) = nullptr;
  std::uint64_t earlier_bytes_ VKMR_GUARDED_BY(mutex_) = 0;
};

}  // namespace

std::uint64_t find_chunk_roots(const std::string& root, const NextFile& next_file, const Spec& spec,
                               const ReadOptions& options, DatasetObserver& observer,
                               FileSink* sink) {
  std::uint64_t total = 0;
  for (FolderEntry* file = nullptr; (file = next_file(file)) != nullptr;) total += file->size;

  ChunkRoots roots(root, spec, options, sink);
  const auto hash_all = [&] {
    for (FolderEntry* file = nullptr; (file = next_file(file)) != nullptr;) roots.add(*file);
    roots.hash_stretches();
  };
  observer.watch(
      [&] {
        return ReadProgress{std::min(roots.bytes_read(), total), total};
      },
      hash_all);
  observer.on_runs(roots.report());
  return total;
}

}  // namespace vkmr
