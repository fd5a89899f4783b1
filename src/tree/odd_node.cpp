#include "tree/odd_node.hpp"

namespace vkmr {

bool OddNodeRule::may_be_padding(std::uint64_t index, unsigned height,
                                 std::uint64_t equal_levels) const {
  if (equal_levels == 0 || !pads_) return false;
  // Follows the path down while it can be the tree's right edge. The root's two children are
  // always real, so the path must begin with the right one.
  if (!is_right_child(index, height - 1)) return false;
  for (unsigned level = height - 1; level-- > 0;) {
    const bool equal = (equal_levels >> level) % 2 == 1;
    if (is_right_child(index, level) && equal) return true;
    if (!is_right_child(index, level) && !equal) return false;
  }
  return false;
}

}  // namespace vkmr
