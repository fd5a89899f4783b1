#pragma once

#include <array>

#include "generate/lagged_fibonacci.hpp"

namespace vkmr {

/// Several stretches of the generator's output advance side by side, one in each lane of a vector.
inline constexpr std::size_t kTileLanes = 8;
/// Few enough that a tile never leaves the first-level cache.
inline constexpr std::size_t kTileRows = 512;

/// The next words of each lane, and their characters.
struct alignas(64) Tile {
  using Row = std::array<std::uint32_t, kTileLanes>;

  /// The first kLongLag rows are each lane's state, and the last ones that of the next tile.
  std::array<Row, kTileRows + lagged_fibonacci::kLongLag> words;
  /// Each lane has spare bytes at its end, so that writing an LF needs no bounds check.
  alignas(64) std::array<std::array<std::uint8_t, kTileRows + 16>, kTileLanes> characters;

  /// Works out all the other words, and the characters, from the first kLongLag rows.
  void fill();
};

constexpr std::uint8_t character_of(std::uint32_t word) {
  return static_cast<std::uint8_t>(' ' + lagged_fibonacci::draw_of(word) % 94);
}

}  // namespace vkmr
