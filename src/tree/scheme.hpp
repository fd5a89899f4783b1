#pragma once

#include <array>
#include <bit>
#include <optional>
#include <string_view>

#include "base/error.hpp"
#include "hash/hasher.hpp"
#include "tree/shape.hpp"

namespace vkmr {

/// What becomes of the last node of a level of odd width. Only this class knows.
///
///     the root of `a b c`, if it pairs with itself:   node(node(a, b), node(c, c))
///                          if it moves up:            node(node(a, b), c)
///                          if it pairs with zeros:    node(node(a, b), node(c, 0))
class OddNodeRule {
 public:
  static constexpr OddNodeRule pairs_with_itself() { return OddNodeRule(Partner::itself); }
  static constexpr OddNodeRule moves_up() { return OddNodeRule(Partner::none); }
  /// Its partner is the root of a perfect subtree whose leaves are all zeros.
  static constexpr OddNodeRule pairs_with_zeros() { return OddNodeRule(Partner::zeros); }

  /// The node above an odd one on `level`.
  [[nodiscard]] Digest parent(const Digest& odd, unsigned level, const Hasher& hasher) const {
    if (partner_ != Partner::zeros) return is_ambiguous() ? hasher.node(odd, odd) : odd;
    Digest zeros{};
    for (unsigned below = 0; below < level; ++below) zeros = hasher.node(zeros, zeros);
    return hasher.node(odd, zeros);
  }

  /// Whether the path of leaf `index` has a hash for `level`, in a tree of `size` leaves.
  [[nodiscard]] bool has_step(std::uint64_t index, unsigned level, std::uint64_t size) const {
    return partner_ != Partner::none || has_sibling(index, level, size);
  }

  /// Whether two lists can have one root, as `a b c` and `a b c c` do above (CVE-2012-2459).
  /// Equal siblings are then worth noting, and no proof can show that a tree has only grown.
  [[nodiscard]] bool is_ambiguous() const { return partner_ == Partner::itself; }

  /// Whether a tree too short to have leaf `index` can have the same root, as for index 3 of
  /// `a b c c`. Bit L of `equal_levels` says that the node on level L equals its sibling.
  [[nodiscard]] bool may_be_padding(std::uint64_t index, unsigned height,
                                    std::uint64_t equal_levels) const {
    if (equal_levels == 0 || !is_ambiguous()) return false;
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
  enum class Partner { none, itself, zeros };

  explicit constexpr OddNodeRule(Partner partner) : partner_(partner) {}

  Partner partner_;
};

enum class Shape {
  /// Neighbours pair, level by level. Such a tree can be built as its leaves arrive.
  levels,
  /// A binary heap, with the first leaf in its last slot. Each leaf's place depends on their
  /// number.
  array,
};

/// How the typed columns of a row become a record: as Solidity's abi.encode or abi.encodePacked.
enum class RowEncoding { none, abi, packed };

/// In a verity tree, each level is cut into blocks and hashed as the data is.
enum class Verity { none, dm, fs };

/// How another tool cuts one file into the leaves of its tree. The sizes are powers of two.
struct BlockRule {
  std::uint64_t usual_size;
  std::uint64_t least_size;
  std::uint64_t most_size;
  std::size_t longest_salt = 0;
  Verity verity = Verity::none;
};

/// A kind of tree: one row of the table in schemes/. There is one object for each, so schemes are
/// compared by address.
struct Scheme {
  /// As users and stored files write it.
  std::string_view name;
  /// Its shaders come from the file of this name in shaders/schemes/.
  std::string_view shaders = name;
  const HashMethod& hashes;
  OddNodeRule odd_node;
  /// Nothing if a tree needs at least one leaf.
  std::optional<Digest> empty_root;
  /// Whether a node hashes the lower of its children first. A proof then needs no index, and shows
  /// none. Only such a tree can sort its leaves or be an array.
  bool sorts_pairs = false;
  /// Whether it sorts its leaves, unless the user says otherwise.
  bool sorts_leaves = false;
  /// Engines build only levels. HeldTree builds an array.
  Shape shape = Shape::levels;
  RowEncoding row_encoding = RowEncoding::none;
  /// Set for a distributor's whole recipe: its rows have these types, are sorted by their
  /// addresses, and get their indexes in that order.
  std::string_view fixed_types;
  /// What its users write before the hex of a hash.
  std::string_view hex_prefix;
  /// How its shaders turn a digest's bytes into 32-bit words.
  std::endian shader_word_order;
  /// The roots in hex for each of bench::Workload::kCounts, from another implementation. They are
  /// for unsorted leaves in the shape of levels.
  std::array<std::string_view, 5> benchmark_roots;
  /// Set for the tree of one file's blocks. It has only a root: no lines, proofs or states.
  std::optional<BlockRule> blocks;

  [[nodiscard]] Verity verity() const { return blocks ? blocks->verity : Verity::none; }
  /// Throws InputError for the tree of a file's blocks. `what` is something that it lacks.
  void require_records(std::string_view what) const {
    if (!blocks) return;
    throw with_hint(InputError("the {} scheme has no {}: it is another tool's tree, of one whole "
                               "file, and vkmr gives only its root",
                               name, what),
                    "the default of `vkmr sum` has them");
  }

  [[nodiscard]] const Hasher& hasher() const { return hashes.fastest(); }
  [[nodiscard]] Digest leaf(Bytes record) const { return hasher().leaf(record); }
  [[nodiscard]] Digest node(const Digest& left, const Digest& right) const {
    return hasher().node(left, right);
  }
  /// Such proofs exist only where the root fixes the order and the end of the list.
  [[nodiscard]] bool has_consistency_proofs() const {
    return !sorts_pairs && !odd_node.is_ambiguous();
  }

  [[nodiscard]] std::string shown(const Digest& digest, ByteOrder order = ByteOrder::digest) const {
    return std::string(hex_prefix).append(format_digest(digest, order));
  }

  /// The node above the last of a level of odd width. Only the tree of a file's blocks needs
  /// `level`.
  [[nodiscard]] Digest parent_of_odd(const Digest& odd, unsigned level = 0) const {
    return odd_node.parent(odd, level, hasher());
  }

  bool operator==(const Scheme& other) const { return this == &other; }
};

}  // namespace vkmr
