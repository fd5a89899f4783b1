#include "store/checked_tiles.hpp"

#include "base/task_group.hpp"
#include "store/tile.hpp"

namespace vkmr {

void read_leaves_in_order(std::uint64_t size, unsigned threads, const LeafReader& read,
                          std::uint64_t count, const LeafTaker& take) {
  constexpr std::uint64_t kLeavesAtOnce = 32 * kTileWidth;
  threads = static_cast<unsigned>(std::min<std::uint64_t>(threads, size / kLeavesAtOnce + 1));
  std::vector<std::vector<Digest>> rooms(std::size_t{2} * threads);
  std::uint64_t next = 0;
  run_in_order(threads, rooms.size(), [&](std::size_t slot) -> OrderedTask {
    if (next >= size) return nullptr;
    return [&, &leaves = rooms[slot], first = std::exchange(next, next + kLeavesAtOnce)] {
      leaves.resize(static_cast<std::size_t>(std::min(kLeavesAtOnce, size - first)));
      read(first, leaves);
      return [&, first] {
        if (first >= count) return;
        take(first, std::span(leaves).first(static_cast<std::size_t>(
                        std::min<std::uint64_t>(leaves.size(), count - first))));
      };
    };
  });
}

CheckedTiles::CheckedTiles(const TileSource& source, const Scheme& scheme, std::uint64_t size,
                           const Digest& root, std::size_t cached_tiles)
    : source_(source), size_(size), range_(scheme), cached_tiles_(cached_tiles) {
  for (unsigned level = 0; level < kKeptLevels.size(); level += kTileHeight) {
    const TileId last{level, (size >> level) / kTileWidth};
    if (last.width_at(size) > 0) edge_[level / kTileHeight] = read_and_hash(last);
  }
  // The range is built from those tiles alone and uses all their nodes, so the root checks them.
  range_ = range_at(size);
  if ((size > 0 ? std::optional(range_.root()) : scheme.empty_root) != root)
    source_.refuse(std::nullopt);
}

CompactRange CheckedTiles::range_at(std::uint64_t size) const {
  const NodeFinder node = nodes();
  CompactRange range(range_.scheme());
  while (range.end() < size) {
    const unsigned level = floor_log2(size - range.end());
    range.append(level, node({level, range.end() >> level}));
  }
  return range;
}

std::shared_ptr<TileNodes> CheckedTiles::read_and_hash(TileId id) const {
  auto nodes = std::make_shared<TileNodes>();
  const std::size_t width = id.width_at(size_);
  source_.read(id, nodes->row(0).first(width));
  for (unsigned height = 0; height < kTileHeight; ++height) {
    nodes->hash_row(height, width, range_.scheme().hasher());
  }
  return nodes;
}

// NOLINTNEXTLINE(misc-no-recursion): once for each kept level.
void CheckedTiles::check_top(TileId id, const Digest& top) const {
  if (tile(TileId::below(id.top()))->node(id.top()) != top) source_.refuse(id);
}

// NOLINTNEXTLINE(misc-no-recursion)
std::shared_ptr<const TileNodes> CheckedTiles::tile(TileId id) const {
  if (id.width_at(size_) < kTileWidth) return edge_[id.level / kTileHeight];
  // Higher levels begin further on, or their first tiles would push out those of level 8.
  const auto place =
      static_cast<std::size_t>((id.index + std::uint64_t{id.level} * 389) % cached_tiles_);
  if (id.level > 0) {
    const MutexLock lock(mutex_);
    cache_.resize(cached_tiles_);
    if (cache_[place].id == id) return cache_[place].nodes;
  }
  const std::shared_ptr<TileNodes> nodes = read_and_hash(id);
  check_top(id, nodes->row(kTileHeight).front());
  if (id.level > 0) {
    const MutexLock lock(mutex_);
    cache_[place] = {id, nodes};
  }
  return nodes;
}

void CheckedTiles::read_leaves(std::uint64_t first, std::span<Digest> leaves) const {
  const std::uint64_t first_tile = first / kTileWidth;
  const std::size_t full = leaves.size() / kTileWidth;
  for (std::size_t i = 0; i < full; ++i) {
    source_.read({0, first_tile + i}, leaves.subspan(i * kTileWidth, kTileWidth));
  }
  // Several tiles at once keep the hasher's lanes full up to their tops.
  std::vector<Digest> scratch(full * kTileWidth / 2);
  for (std::span<const Digest> row = leaves.first(full * kTileWidth); row.size() > full;
       row = std::span(scratch).first(row.size() / 2)) {
    range_.scheme().hasher().hash_pairs(row, scratch.data());
  }
  for (std::size_t i = 0; i < full; ++i) check_top({0, first_tile + i}, scratch[i]);
  for (std::size_t i = full * kTileWidth; i < leaves.size(); ++i)
    leaves[i] = edge_[0]->node({0, i});
}

void CheckedTiles::for_all_leaves(std::uint64_t count, unsigned threads,
                                  const LeafTaker& take) const {
  const std::uint64_t in_whole_tiles = std::min(round_up<std::uint64_t>(count, kTileWidth), size_);
  read_leaves_in_order(in_whole_tiles, threads, std::bind_front(&CheckedTiles::read_leaves, this),
                       count, take);
}

}  // namespace vkmr
