#include "log/log_source.hpp"

#include <cstring>

#include "base/task_group.hpp"
#include "schemes/table.hpp"

namespace vkmr {

std::vector<Digest> LogSource::checked_leaves(std::uint64_t tile, const Hasher& hasher,
                                              EntryBundle& bundle) const {
  const TileId id{0, tile};
  std::vector<Digest> leaves(id.width_at(log_.checkpoint().size));
  log_.read_entries(tile, bundle);
  hasher.hash_leaves(bundle.data(), bundle.records().first(leaves.size()), leaves.data());

  // The last tile was read with the right edge. Unless its entries are shown, another is held to
  // the root only once the engine has hashed it.
  const bool is_checked_later = leaves.size() == kTileWidth && !take_entries_;
  if (is_checked_later) {
    std::vector<Digest> stored(kTileWidth);
    log_.read(id, stored);
    if (stored == leaves) return leaves;
  }
  const std::shared_ptr<const TileNodes> right = tiles_.tile(id);
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    if (right->node({0, i}) != leaves[i]) log_.refuse_entry(tile * kTileWidth + i);
  }
  if (is_checked_later) log_.refuse(id);
  return leaves;
}

void LogSource::show_entries(std::uint64_t begin, std::uint64_t end, const EntryBundle& bundle) {
  if (!take_entries_) return;
  std::vector<Bytes> entries;
  const std::uint64_t count = std::min(end - begin, kTileWidth - begin % kTileWidth);
  for (const Extent& extent : bundle.records().subspan(begin % kTileWidth, count))
    entries.emplace_back(bundle.data() + extent.begin, bundle.data() + extent.end);

  MutexLock lock(mutex_);
  while (next_shown_ < begin && first_failed_ > begin) has_moved_on_.wait(lock);
  if (next_shown_ != begin) return;
  lock.unlock();
  take_entries_(begin, entries);
  lock.lock();
  next_shown_ += count;
  has_moved_on_.notify_all();
}

BatchSource::Filler LogSource::claim(BatchRoom& room) {
  const std::uint64_t begin = next_;
  const std::uint64_t size = log_.checkpoint().size;
  if (begin == size) return nullptr;
  std::uint64_t end = begin + std::min(room.buffer.size(), kMaxListedBytes) / sizeof(Digest);
  // A tile that two batches share is read twice.
  if (end - end % kTileWidth > begin) end -= end % kTileWidth;
  next_ = end = std::min(end, size);
  return [this, &room, begin, end](Batch& batch) {
    try {
      fill(begin, end, room, batch);
    } catch (...) {
      const MutexLock lock(mutex_);
      first_failed_ = std::min(first_failed_.load(), begin);
      has_moved_on_.notify_all();
      throw;
    }
  };
}

void LogSource::fill(std::uint64_t begin, std::uint64_t end, BatchRoom& room, Batch& batch) {
  EntryBundle bundle;
  MutexLock lock(mutex_);
  if (!spare_bundles_.empty()) {
    bundle = std::move(spare_bundles_.back());
    spare_bundles_.pop_back();
  }
  lock.unlock();

  const Hasher& hasher = room.hasher != nullptr ? *room.hasher : rfc6962_scheme().hasher();
  std::uint32_t used = 0;
  room.extents.clear();
  for (std::uint64_t index = begin; index < end;) {
    const std::vector<Digest> leaves = checked_leaves(index / kTileWidth, hasher, bundle);
    show_entries(index, end, bundle);
    for (auto i = static_cast<std::size_t>(index % kTileWidth); i < leaves.size() && index < end;
         ++i, ++index) {
      std::memcpy(&room.buffer[used], &leaves[i], sizeof(Digest));
      room.extents.push_back({used, used + std::uint32_t{sizeof(Digest)}});
      used = room.extents.back().end;
    }
  }
  batch.bytes = {0, used};
  batch.records = room.extents;
  batch.tally = {.records = end - begin, .lines = end - begin};
  batch.ticket.input_size = used;

  lock.lock();
  spare_bundles_.push_back(std::move(bundle));
}

std::optional<PlainRecord> LogSource::next_record(const Hasher& hasher) {
  if (cancelled()) throw Cancelled();
  if (next_ == log_.checkpoint().size) return std::nullopt;
  if (plain_tile_ != next_ / kTileWidth) {
    EntryBundle bundle;
    plain_leaves_ = checked_leaves(next_ / kTileWidth, hasher, bundle);
    plain_tile_ = next_ / kTileWidth;
    show_entries(next_, log_.checkpoint().size, bundle);
  }
  count_outside_batches({.records = 1, .lines = 1});
  return PlainRecord{.leaf = plain_leaves_[static_cast<std::size_t>(next_++ % kTileWidth)]};
}

std::uint64_t LogSource::skip_records(std::uint64_t count) {
  count = std::min(count, log_.checkpoint().size - next_);
  next_ += count;
  count_outside_batches({.records = count, .lines = count});
  return count;
}

std::unique_ptr<BatchSource> LogSource::twin() {
  auto second = std::make_unique<LogSource>(log_, tiles_, next_);
  second->count_outside_batches(tally());
  return second;
}

std::optional<std::uint64_t> LogSource::remaining() const {
  return std::min<std::uint64_t>(log_.checkpoint().size - next_, UINT64_MAX / sizeof(Digest)) *
         sizeof(Digest);
}

ReadProgress LogSource::progress() const {
  return {tally().records, log_.checkpoint().size - first_, /*is_in_records=*/true};
}

EntryChecks::EntryChecks(const TiledLog& log, const CheckedTiles& tiles, const CompactRange& start)
    : LevelSink(LevelSet().set(kTileHeight)),
      start_(start),
      tiles_(tiles),
      source_(log, tiles, start.end()),
      passed_(start.scheme()) {
  for (const Subtree& subtree : start.subtrees()) {
    if (subtree.level >= kTileHeight) passed_.append(subtree.level, subtree.digest);
  }
}

// Each full tile of leaves is checked against the tile above it, and CheckedTiles checks that one
// against the root. So every tile of every level is read.
void EntryChecks::on_level(NodeId first, std::span<const Digest> tops) {
  const NodeFinder node = tiles_.nodes();
  for (const Digest& top : tops) {
    const NodeId id{first.level, first.index++};
    if ((id.index + 1) * kTileWidth > source_.first_failed()) return;
    if (node(id) != top) {
      // This throws if the tile is to blame.
      static_cast<void>(tiles_.tile({0, id.index}));
      throw DeviceError("the engine's hash of tile {} is wrong, or the tile has changed", id.index);
    }
    const MutexLock lock(mutex_);
    early_[id.index] = top;
    while (const auto next = early_.extract(passed_.end() / kTileWidth))
      passed_.append(kTileHeight, next.mapped());
  }
}

CompactRange EntryChecks::passed() const {
  const MutexLock lock(mutex_);
  return passed_.end() > start_.end() ? passed_ : start_;
}

}  // namespace vkmr
