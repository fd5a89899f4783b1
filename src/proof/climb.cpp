#include "proof/climb.hpp"

#include <vector>

namespace vkmr {

void climb_together(std::span<Climb> climbs, const Hasher& hasher) {
  std::vector<Climb*> climbing;
  climbing.reserve(climbs.size());
  for (Climb& climb : climbs) climbing.push_back(&climb);
  std::vector<Digest> pairs(2 * climbs.size());

  std::uint64_t bit = 1;
  for (std::size_t step = 0;; ++step, bit <<= 1) {
    std::erase_if(climbing, [&](const Climb* climb) { return climb->path.size() == step; });
    if (climbing.empty()) return;
    for (std::size_t i = 0; i < climbing.size(); ++i) {
      Climb& climb = *climbing[i];
      const std::size_t side = (climb.left_siblings & bit) != 0 ? 1 : 0;
      pairs[2 * i + side] = climb.node;
      pairs[2 * i + 1 - side] = climb.path[step];
      if (climb.node == climb.path[step]) climb.equal_siblings |= bit;
    }
    hasher.hash_pairs(std::span(pairs).first(2 * climbing.size()), pairs.data());
    for (std::size_t i = 0; i < climbing.size(); ++i) climbing[i]->node = pairs[i];
  }
}

}  // namespace vkmr
