#include "log/log_source.hpp"

#include <cstring>

#include "base/task_group.hpp"
#include "schemes/table.hpp"

namespace vkmr {
namespace {

void check_not_shrunk(const TiledLog& log, std::uint64_t size, std::string_view whose) {
  if (log.checkpoint().size >= size) return;
  throw MismatchError("{}: the log has shrunk: it has {}, and {} has {}", printable(log.place()),
                      counted(log.checkpoint().size, "record"), whose, size);
}

std::unique_ptr<CheckedTiles> tiles_of_no_less(const TiledLog& log, std::uint64_t size) {
  // The tiles of an old checkpoint may be gone, so this comes first.
  check_not_shrunk(log, size, "the state");
  constexpr std::size_t kCachedTiles = 127;
  return log.checked_tiles(kCachedTiles);
}

}  // namespace

std::vector<Digest> LogSource::checked_leaves(std::uint64_t tile, const Hasher& hasher,
                                              EntryBundle& bundle) const {
  const TileId id{0, tile};
  std::vector<Digest> leaves(id.width_at(log_.checkpoint().size));
  log_.read_entries(tile, bundle);
  hasher.hash_leaves(bundle.data(), bundle.records().first(leaves.size()), leaves.data());

  // The last tile was read with the right edge.
  if (leaves.size() == kTileWidth) {
    std::vector<Digest> stored(kTileWidth);
    log_.read(id, stored);
    if (stored == leaves) return leaves;
  }
  const std::shared_ptr<const TileNodes> right = tiles_.tile(id);
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    if (right->node({0, i}) != leaves[i]) log_.refuse_entry(tile * kTileWidth + i);
  }
  if (leaves.size() == kTileWidth) log_.refuse(id);
  return leaves;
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

EntryChecks::EntryChecks(const TiledLog& log, const CompactRange& start)
    : LevelSink(LevelSet().set(kTileHeight)),
      log_(log),
      start_(start),
      tiles_(tiles_of_no_less(log, start.end())),
      source_(log, *tiles_, start.end()),
      passed_(start.scheme()) {
  check_extends(start.end(), start.root(), "the state");
  for (const Subtree& subtree : start.subtrees()) {
    if (subtree.level >= kTileHeight) passed_.append(subtree.level, subtree.digest);
  }
}

void EntryChecks::check_extends(std::uint64_t size, const Digest& root,
                                std::string_view whose) const {
  check_not_shrunk(log_, size, whose);
  if (tiles_->range_at(size).root() == root) return;
  throw MismatchError("{}: the log has forked, or is another: its first {} are not those of {}",
                      printable(log_.place()), counted(size, "record"), whose);
}

// Each full tile of leaves is checked against the tile above it, and CheckedTiles checks that one
// against the root. So every tile of every level is read.
void EntryChecks::on_level(NodeId first, std::span<const Digest> tops) {
  const NodeFinder node = tiles_->nodes();
  for (const Digest& top : tops) {
    const NodeId id{first.level, first.index++};
    if ((id.index + 1) * kTileWidth > source_.first_failed()) return;
    if (node(id) != top) {
      // This throws if the tile is to blame.
      static_cast<void>(tiles_->tile({0, id.index}));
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
