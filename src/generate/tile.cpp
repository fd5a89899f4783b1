#include "generate/tile.hpp"

#include "generate/avx2.hpp"

namespace vkmr {

void Tile::fill() {
  if (avx2::fill(*this)) return;
  for (std::size_t row = 0; row < kTileRows; ++row) {
    Row next = words[row];
    for (std::size_t lane = 0; lane < kTileLanes; ++lane) {
      next[lane] += words[row + lagged_fibonacci::kLongLag - lagged_fibonacci::kShortLag][lane];
    }
    words[row + lagged_fibonacci::kLongLag] = next;
  }
  for (std::size_t lane = 0; lane < kTileLanes; ++lane) {
    for (std::size_t row = 0; row < kTileRows; ++row)
      characters[lane][row] = character_of(words[row][lane]);
  }
}

}  // namespace vkmr
