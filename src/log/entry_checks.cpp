#include "log/entry_checks.hpp"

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
