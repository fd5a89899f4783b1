#include "dataset/file_chunks.hpp"

#include <algorithm>
#include <vector>

#include "base/task_group.hpp"
#include "input/chunks.hpp"

namespace vkmr {
namespace {

/// Opening a file takes about as long as hashing this many bytes. Counting it as work gives a
/// folder of tiny files enough batches and threads.
constexpr std::uint64_t kBytesForOpening = kKiB;

std::uint64_t work_for(const FileStretch& stretch) {
  return stretch.end - stretch.begin + kBytesForOpening;
}

/// A listed file, which must have the size that the listing has noted. Errors name it.
class ListedFile final : public Storage {
 public:
  ListedFile(const std::string& root, const FolderEntry& entry)
      : entry_(entry),
        path_(path_below(root, entry)),
        root_size_(root.size()),
        file_(at_place(name(),
                       [&] { return os::open_listed_file(path_, entry.is_followed_link); })) {}

  [[nodiscard]] std::uint64_t size() const override { return entry_.size; }

  void read_at(std::uint64_t offset, MutableBytes into) const override {
    at_place(name(), [&] {
      // The files of /proc and /sys misstate their size, and would get a wrong root.
      std::uint8_t beyond = 0;
      if (file_.read_at(offset, into) != into.size() ||
          (offset + into.size() == size() && file_.read_at(size(), {&beyond, 1}) > 0))
        throw InputError("it changed while it was read, or it misstates its size");
    });
  }

 private:
  static std::string path_below(std::string root, const FolderEntry& entry) {
    entry.append_path(root);
    return root;
  }
  [[nodiscard]] std::string_view name() const { return std::string_view(path_).substr(root_size_); }

  const FolderEntry& entry_;
  std::string path_;
  std::size_t root_size_;
  os::File file_;
};

}  // namespace

FileChunks::FileChunks(const std::string& root, std::span<const FileStretch> stretches,
                       std::uint64_t chunk_size)
    : BatchSource(Content::chunks), root_(root), chunk_size_(chunk_size), rest_{stretches} {
  for (const FileStretch& stretch : stretches) remaining_ += work_for(stretch);
}

FileStretch FileChunks::ahead() const {
  FileStretch stretch = rest_.stretches.front();
  stretch.begin += rest_.taken;
  return stretch;
}

FileStretch FileChunks::take(std::uint64_t size) {
  FileStretch stretch = ahead();
  if (size < stretch.end - stretch.begin) {
    stretch.end = stretch.begin + size;
    rest_.taken += size;
    remaining_ -= size;
  } else {
    rest_ = {rest_.stretches.subspan(1)};
    remaining_ -= work_for(stretch);
  }
  return stretch;
}

std::optional<PlainRecord> FileChunks::next_record(const Hasher& hasher) {
  while (!rest_.stretches.empty()) {
    const FileStretch chunk = take(chunk_size_);
    if (chunk.file->kind != os::EntryKind::file) continue;
    const Digest leaf = leaf_of(chunk, hasher);
    if (chunk.begin == chunk.end) continue;
    count_outside_batches({.records = 1, .lines = 1});
    return PlainRecord{.leaf = leaf};
  }
  return std::nullopt;
}

std::uint64_t FileChunks::skip_records(std::uint64_t count) {
  std::uint64_t skipped = 0;
  while (skipped < count && !rest_.stretches.empty()) {
    const FileStretch chunk = take(chunk_size_);
    if (chunk.begin < chunk.end) ++skipped;
  }
  count_outside_batches({.records = skipped, .lines = skipped});
  return skipped;
}

std::unique_ptr<BatchSource> FileChunks::twin() {
  auto second = std::make_unique<FileChunks>(root_, std::span<const FileStretch>(), chunk_size_);
  second->rest_ = rest_;
  second->remaining_ = remaining_.load();
  second->count_outside_batches(tally());
  return second;
}

std::function<void()> FileChunks::bookmark_claims() {
  return [this, rest = rest_, remaining = remaining_.load()] {
    rest_ = rest;
    remaining_ = remaining;
  };
}

BatchSource::Filler FileChunks::claim(BatchRoom& room) {
  if (rest_.stretches.empty()) return nullptr;
  const auto left_in_file = [&] { return ahead().end - ahead().begin; };
  if (const std::size_t count = long_chunks_to_take(room, chunk_size_, left_in_file())) {
    return [this, &room, count, chunks = take(count * chunk_size_)](Batch& batch) {
      hash_long_chunks(ListedFile(root_, *chunks.file), chunks.begin, chunk_size_, count, room,
                       batch, cancelled());
    };
  }
  if (std::min(chunk_size_, left_in_file()) > room.buffer.size()) {
    return [this, &room, chunk = take(chunk_size_)](Batch& batch) {
      batch.ticket.input_size = chunk.end - chunk.begin;
      batch.tally = {.records = 1, .lines = 1};
      batch.last_leaf = [this, chunk, hasher = room.hasher] {
        return hasher != nullptr ? leaf_of(chunk, *hasher) : Digest{};
      };
    };
  }

  std::vector<FileStretch> taken;
  std::uint64_t space = std::min<std::uint64_t>(room.buffer.size(),
                                                chunk_size_ * chunks_per_batch(room, chunk_size_));
  while (!rest_.stretches.empty()) {
    const std::uint64_t size =
        left_in_file() <= space ? left_in_file() : space - space % chunk_size_;
    if (size == 0 && left_in_file() > 0) break;
    taken.push_back(take(size));
    if (work_for(taken.back()) >= space) break;
    space -= work_for(taken.back());
  }
  return [this, &room, taken = std::move(taken)](Batch& batch) { read(taken, room, batch); };
}

void FileChunks::read(std::span<const FileStretch> stretches, BatchRoom& room, Batch& batch) const {
  std::vector<Extent>& chunks = room.extents;
  chunks.clear();
  std::uint32_t at = 0;
  for (const auto& [file, begin, end] : stretches) {
    if (file->kind != os::EntryKind::file) continue;
    const std::uint64_t stop = at + (end - begin);
    ListedFile(root_, *file).read_at(begin, room.buffer.subspan(at, stop - at));
    for (; at < stop; at = chunks.back().end)
      chunks.push_back({at, static_cast<std::uint32_t>(std::min(at + chunk_size_, stop))});
  }
  batch.bytes = {0, at};
  batch.records = chunks;
  batch.tally = {.records = chunks.size(), .lines = chunks.size()};
  batch.ticket.input_size = at;
}

Digest FileChunks::leaf_of(const FileStretch& chunk, const Hasher& hasher) const {
  const ListedFile file(root_, *chunk.file);
  const std::unique_ptr<LeafStream> leaf = hasher.start_leaf();
  std::vector<std::uint8_t> piece;
  std::uint64_t offset = chunk.begin;
  do {
    if (cancelled()) throw Cancelled();
    piece.resize(static_cast<std::size_t>(std::min<std::uint64_t>(chunk.end - offset, 256 * kKiB)));
    file.read_at(offset, piece);
    leaf->update(piece);
  } while ((offset += piece.size()) < chunk.end);
  return leaf->finish();
}

}  // namespace vkmr
