#pragma once

#include <optional>
#include <vector>

#include "base/mutex.hpp"
#include "proof/leaf_matches.hpp"

namespace vkmr {

/// The records that get a proof, in the order of their proofs.
class Selection {
 public:
  struct Entry {
    std::uint64_t index;
    /// The leaf that was sought, if the record was found by it.
    std::optional<Digest> leaf;
  };

  /// Every record from index `first` on.
  explicit Selection(std::uint64_t first = 0) : first_(first) {}
  explicit Selection(std::vector<std::uint64_t> indexes) : indexes_(std::move(indexes)) {}
  /// The records from index `first` on that have those leaves. They must be found before count().
  /// Matches beyond `memory_limit` go to a temporary file.
  Selection(const SoughtLeaves& sought, std::size_t memory_limit, std::uint64_t first = 0)
      : first_(first), matches_(std::in_place, sought, memory_limit) {}

  /// Null unless leaves are sought.
  LeafMatches* matches() { return matches_ ? &*matches_ : nullptr; }
  /// Looks for the sought leaves among the tree's, which must come in order.
  void search(std::uint64_t first, std::span<const Digest> leaves);

  /// How many proofs a tree of `size` records gives. Throws InputError if one cannot be had.
  std::uint64_t count(std::uint64_t size);
  /// After count(). Safe from several threads.
  Entry at(std::uint64_t position);

 private:
  std::uint64_t first_ = 0;
  std::optional<std::vector<std::uint64_t>> indexes_;
  Mutex mutex_;
  std::optional<LeafMatches> matches_;
};

}  // namespace vkmr
