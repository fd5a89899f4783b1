#include "log/tiled_log.hpp"

#include <gmock/gmock.h>

#include "support/small_log.hpp"

namespace vkmr::test {
namespace {

class TiledLogs : public ::testing::Test {
 protected:
  TiledLogs() {
    for (int i = 0; i < 300; ++i) entries_.push_back(std::to_string(i));
    place_ = write_small_log(folder_, entries_);
  }

  /// All leaves, each after it was hashed up to the checkpoint's root.
  [[nodiscard]] std::vector<Digest> checked_leaves() const {
    const TiledLog log(place_, std::nullopt);
    std::vector<Digest> all;
    log.checked_tiles(4)->for_all_leaves(
        log.checkpoint().size, 1, [&](std::uint64_t /*first*/, std::span<const Digest> leaves) {
          all.insert(all.end(), leaves.begin(), leaves.end());
        });
    return all;
  }

  Shell folder_;
  std::vector<std::string> entries_;
  std::string place_;
};

TEST_F(TiledLogs, GiveTheLeavesOfTheirEntries) {
  std::vector<Digest> expected;
  for (const std::string& entry : entries_)
    expected.push_back(oracle::leaf(SchemeId::rfc6962, entry));
  EXPECT_EQ(checked_leaves(), expected);
}

TEST_F(TiledLogs, AWrongHashInAnyTileIsAMismatchAndACutTileIsBadInput) {
  using ::testing::HasSubstr;
  using ::testing::ThrowsMessage;
  for (const char* tile : {"log/tile/0/000", "log/tile/0/001.p/44", "log/tile/1/000.p/1"}) {
    const std::string good = folder_.read(tile);
    folder_.write(tile, good.substr(0, 31) + static_cast<char>(good[31] ^ 1) + good.substr(32));
    EXPECT_THAT([&] { return checked_leaves(); },
                ThrowsMessage<MismatchError>(HasSubstr("wrong tile")))
        << tile;
    folder_.write(tile, good.substr(1));
    EXPECT_THAT([&] { return checked_leaves(); },
                ThrowsMessage<InputError>(HasSubstr("should have")))
        << tile;
    folder_.write(tile, good);
  }
}

}  // namespace
}  // namespace vkmr::test
