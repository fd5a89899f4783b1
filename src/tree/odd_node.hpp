#pragma once

#include "hash/hasher.hpp"
#include "tree/shape.hpp"

namespace vkmr {

/// What becomes of the last node of a level of odd width. Only this class knows.
///
///     the root of `a b c`, if it pairs with itself:   node(node(a, b), node(c, c))
///                          if it moves up:            node(node(a, b), c)
class OddNodeRule {
 public:
  static constexpr OddNodeRule pairs_with_itself() { return OddNodeRule(true); }
  static constexpr OddNodeRule moves_up() { return OddNodeRule(false); }

  /// The node one level above an odd one.
  [[nodiscard]] Digest parent(const Digest& odd, const Hasher& hasher) const {
    return pads_ ? hasher.node(odd, odd) : odd;
  }

  /// Whether the path of leaf `index` has a hash for `level`, in a tree of `size` leaves.
  [[nodiscard]] bool has_step(std::uint64_t index, unsigned level, std::uint64_t size) const {
    return pads_ || has_sibling(index, level, size);
  }

  /// Whether two lists can have one root, as `a b c` and `a b c c` do above (CVE-2012-2459).
  /// Equal siblings are then worth noting, and no proof can show that a tree has only grown.
  [[nodiscard]] bool is_ambiguous() const { return pads_; }

  /// Whether a tree too short to have leaf `index` can have the same root, as for index 3 of
  /// `a b c c`. Bit L of `equal_levels` says that the node on level L equals its sibling.
  [[nodiscard]] bool may_be_padding(std::uint64_t index, unsigned height,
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

 private:
  explicit constexpr OddNodeRule(bool pads) : pads_(pads) {}

  bool pads_;
};

}  // namespace vkmr
