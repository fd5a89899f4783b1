#pragma once

#include "generate/tile.hpp"

namespace vkmr::avx2 {

/// Tile::fill(), if the processor has AVX2. Returns whether it has.
bool fill(Tile& tile);

}  // namespace vkmr::avx2
