#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <tuple>
#include <vector>

#include "base/error.hpp"
#include "proof/capture.hpp"
#include "schemes/table.hpp"
#include "store/checked_tiles.hpp"

namespace vkmr::test {
namespace {

/// Every level of a tree that has a full tile above the leaves, and a ragged edge on each level.
class Tiles : public ::testing::Test, public TileSource {
 protected:
  static constexpr std::uint64_t kSize = kTileWidth * kTileWidth + 3 * kTileWidth + 5;

  static const std::vector<std::vector<Digest>>& levels() {
    static const auto kept = [] {
      std::vector<std::vector<Digest>> all{std::vector<Digest>(kSize)};
      for (std::uint64_t i = 0; i < kSize; ++i) std::memcpy(all[0][i].data(), &i, sizeof i);
      while (all.back().size() > 1) {
        std::vector<Digest> parents(all.back().size() / 2);
        default_scheme().hasher().hash_pairs(std::span(all.back()).first(2 * parents.size()),
                                             parents.data());
        all.push_back(parents);
      }
      return all;
    }();
    return kept;
  }

  static CompactRange range_of(std::uint64_t size) {
    CompactRange range(default_scheme());
    while (range.end() < size) {
      const unsigned level = floor_log2(size - range.end());
      range.append(level, levels()[level][range.end() >> level]);
    }
    return range;
  }

  static void expect_edge_nodes(const NodeFinder& node) {
    for (unsigned level = 0; level < levels().size(); ++level) {
      const std::vector<Digest>& nodes = levels()[level];
      for (const std::size_t index : {std::size_t{0}, nodes.size() / 2, nodes.size() - 1})
        EXPECT_EQ(node({level, index}), nodes[index]) << level << " " << index;
    }
  }

  void read(TileId tile, std::span<Digest> nodes) const override {
    std::copy_n(&levels()[tile.level][tile.index * kTileWidth], nodes.size(), nodes.begin());
    if (tile == damaged_) nodes.back()[31] ^= 1;
  }
  [[noreturn]] void refuse(std::optional<TileId> tile) const override {
    throw MismatchError("{}", tile ? formatted("tile {}/{}", tile->level, tile->index) : "edge");
  }

  [[nodiscard]] CheckedTiles open() const {
    return {*this, default_scheme(), kSize, range_of(kSize).root()};
  }

  std::optional<TileId> damaged_;
};

TEST_F(Tiles, AKeptTreeGivesItsNodesFromMemoryOrFromAFile) {
  for (const std::size_t memory : {std::size_t{0}, 128 * kMiB}) {
    WholeTree tree(range_of(0), memory);
    for (unsigned level = 0; level < levels().size(); level += kTileHeight)
      tree.on_level({level, 0}, levels()[level]);
    expect_edge_nodes(tree.nodes());
  }
}

TEST_F(Tiles, CheckedOnesGiveNodesEarlierRangesAndLeaves) {
  const CheckedTiles tiles = open();
  expect_edge_nodes(tiles.nodes());
  for (const std::uint64_t size : {std::uint64_t{1}, std::uint64_t{777}, kSize - 1})
    EXPECT_TRUE(tiles.range_at(size) == range_of(size)) << size;

  std::vector<Digest> leaves;
  tiles.for_all_leaves(kSize - 2, 3, [&](std::uint64_t first, std::span<const Digest> some) {
    EXPECT_EQ(first, leaves.size());
    leaves.insert(leaves.end(), some.begin(), some.end());
  });
  EXPECT_TRUE(std::equal(leaves.begin(), leaves.end(), levels()[0].begin(), levels()[0].end() - 2));
}

TEST_F(Tiles, DamageAtTheRightEdgeIsFoundAtOnce) {
  for (const TileId tile : {TileId{0, kSize / kTileWidth}, TileId{8, 1}, TileId{16, 0}}) {
    damaged_ = tile;
    EXPECT_THAT([&] { std::ignore = open(); }, ::testing::ThrowsMessage<MismatchError>("edge"));
  }
}

TEST_F(Tiles, OtherDamageIsFoundBeforeTheTileIsUsed) {
  for (const TileId tile : {TileId{0, 7}, TileId{8, 0}}) {
    damaged_ = tile;
    const CheckedTiles tiles = open();
    const auto is_refused =
        ::testing::ThrowsMessage<MismatchError>(formatted("tile {}/{}", tile.level, tile.index));
    EXPECT_THAT([&] { std::ignore = tiles.tile({0, 7}); }, is_refused);
    EXPECT_THAT([&] { tiles.for_all_leaves(kSize, 2, [](std::uint64_t, auto) {}); }, is_refused);
  }
}

}  // namespace
}  // namespace vkmr::test
