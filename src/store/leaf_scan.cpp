#include "store/leaf_scan.hpp"

#include "base/ordered_tasks.hpp"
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

}  // namespace vkmr
