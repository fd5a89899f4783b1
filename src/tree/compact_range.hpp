#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/error.hpp"
#include "hash/digest.hpp"
#include "hash/hasher.hpp"
#include "tree/level_sink.hpp"
#include "tree/scheme.hpp"

namespace vkmr {

/// A node, named as by NodeId, with its hash.
struct Subtree {
  unsigned level = 0;
  std::uint64_t index = 0;
  Digest digest{};

  bool operator==(const Subtree&) const = default;
};

/// Whether a shorter list of records has the same root.
enum class RepeatedTail { no, unknown, yes };

/// The scheme has no root for a tree without leaves.
class EmptyTreeError : public InputError {
 public:
  explicit EmptyTreeError(const Scheme& scheme)
      : InputError("{}", scheme.blocks ? formatted("an empty file has no root in {}", scheme.name)
                                       : "no records") {}
};

/// Leaves [begin, end) as the roots of the fewest perfect subtrees that cover them: at most two a
/// level. For [3, 13) these cover 3, 4-7, 8-11 and 12. Neighbouring ranges merge, so they can be
/// computed apart: by threads, devices, runs or machines.
class CompactRange {
 public:
  /// `hasher`, if given, takes the place of the scheme's fastest one, and must outlive this.
  explicit CompactRange(const Scheme& scheme, std::uint64_t begin = 0,
                        const Hasher* hasher = nullptr);
  /// Rebuilds a range from the digests of subtrees(). Throws InputError if they do not fit.
  CompactRange(const Scheme& scheme, std::uint64_t begin, std::uint64_t end,
               std::span<const Digest> digests, bool mutated);

  [[nodiscard]] const Scheme& scheme() const { return *scheme_; }
  [[nodiscard]] std::uint64_t begin() const { return begin_; }
  [[nodiscard]] std::uint64_t end() const { return end_; }
  /// From left to right.
  [[nodiscard]] const std::vector<Subtree>& subtrees() const { return subtrees_; }

  /// Whether two real siblings are equal in a scheme that pairs an odd node with itself. Another
  /// list of records may then have the same root: `a b c` and `a b c c` do (CVE-2012-2459).
  [[nodiscard]] bool mutated() const { return mutated_; }
  /// Notes that two siblings are equal in a subtree that was hashed elsewhere.
  void note_equal_siblings();

  /// `a b c c` has a repeated tail, and `a a b c` has none. It is unknown if the tree is mutated
  /// and its last leaves come from a saved range, which does not say where. begin() must be 0.
  [[nodiscard]] RepeatedTail repeated_tail() const;
  /// Whether a pair of equal siblings ends with the last leaf. Of all that repeated_tail() needs,
  /// only this does not follow from subtrees().
  [[nodiscard]] RepeatedTail ends_in_equal_pair() const;
  /// Tells that to a range that was made from its digests.
  void set_ends_in_equal_pair(bool is_so);
  /// For subtrees that were hashed elsewhere: nodes `left` and `left` + 1 of `level` are equal.
  /// Of all such pairs, only those above the last leaf need to be noted.
  void note_equal_pair(unsigned level, std::uint64_t left);
  /// Takes over what a range of some of the same leaves knows about equal siblings.
  void note_repeats_in(const CompactRange& part);

  // These show `sink` the nodes that they compute, but not those that they are given.

  /// Appends a perfect subtree. end() must be a multiple of its width.
  void append(unsigned level, const Digest& digest, LevelSink* sink = nullptr);
  /// Appends the range that begins at end().
  void append(const CompactRange& next, LevelSink* sink = nullptr);
  /// Appends neighbouring nodes of one level, hashing them in batches. Overwrites `nodes`.
  void append_all(unsigned level, std::span<Digest> nodes, LevelSink* sink = nullptr);

  /// The node on `level` above the last leaf, in the tree of end() leaves. begin() must be 0.
  [[nodiscard]] Digest last_node(unsigned level) const;
  /// begin() must be 0. Throws EmptyTreeError.
  [[nodiscard]] Digest root() const;

  /// Compares what a saved range keeps.
  bool operator==(const CompactRange& other) const;

 private:
  void inspect(unsigned level, std::uint64_t first, std::span<const Digest> pairs, LevelSink* sink);

  const Scheme* scheme_;
  const Hasher* hasher_;
  std::uint64_t begin_;
  std::uint64_t end_;
  std::vector<Subtree> subtrees_;
  bool mutated_ = false;
  /// The index after the last leaf under the last pair of equal siblings.
  std::uint64_t equal_pair_end_ = 0;
  /// The end of the last mutated range that came from a saved state.
  std::uint64_t saved_end_ = 0;
};

}  // namespace vkmr
