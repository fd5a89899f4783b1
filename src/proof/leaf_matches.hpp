#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>
#include "base/text.hpp"
#include "hash/digest.hpp"
#include "proof/leaf_set.hpp"
#include "store/spool.hpp"

namespace vkmr {

struct SoughtLeaves {
  /// Each must be in the tree. Their proofs come in this order, and those of one leaf by index.
  std::vector<Digest> leaves;
  /// All proofs come by index instead, each once.
  bool by_index = false;
  /// These get no proof. A failed search tells which of them it saw.
  std::vector<Digest> alternatives;
};

class AbsentRecordError : public InputError {
 public:
  AbsentRecordError(std::uint64_t records, std::vector<std::size_t> not_found,
                    std::vector<std::size_t> seen)
      : InputError("the record is not among the {} read", counted(records, "record")),
        absent(std::move(not_found)),
        alternatives_seen(std::move(seen)) {}

  /// Positions in SoughtLeaves, ascending: of the absent leaves, and of the alternatives that are
  /// there.
  std::vector<std::size_t> absent;
  std::vector<std::size_t> alternatives_seen;
};

/// Where sought leaves stand in a tree, and the order of their proofs. What exceeds `memory_limit`
/// goes to a temporary file. Only find() and leaf_of() are safe from several threads.
class LeafMatches {
 public:
  struct Match {
    std::uint64_t index;
    /// In the set of leaves and alternatives.
    std::uint64_t number;
  };

  LeafMatches(const SoughtLeaves& sought, std::size_t memory_limit);

  /// Among leaves from index `first` on.
  [[nodiscard]] std::vector<Match> find(std::uint64_t first, std::span<const Digest> leaves) const;

  /// In ascending order of index. Returns whether it gets a proof.
  bool add(const Match& match);
  void forget_from(std::uint64_t index);
  /// Those in [begin, end) that get a proof, ascending.
  std::vector<std::uint64_t> indexes(std::uint64_t begin, std::uint64_t end);

  /// After that many records, returns the number of proofs. Throws AbsentRecordError.
  std::uint64_t finish(std::uint64_t records);
  [[nodiscard]] bool is_by_index() const { return by_index_; }
  /// For the proof at that position.
  Match at(std::uint64_t position);
  [[nodiscard]] const Digest& leaf_of(const Match& match) const {
    return leaves_[static_cast<std::size_t>(match.number)];
  }

 private:
  void check_all_found(std::uint64_t records) const;
  std::vector<Match> in_sought_order();

  /// With the alternatives. The next two have numbers in it.
  LeafSet leaves_;
  std::vector<std::size_t> sought_;
  std::vector<std::size_t> alternatives_;
  std::vector<bool> is_sought_;
  bool by_index_;
  /// The index at which each of leaves_ first stands, or kMaxLeaves.
  std::vector<std::uint64_t> first_seen_;
  SortedSpool<Match> matches_;
  /// Unless the proofs come by index.
  std::vector<Match> reordered_;
};

}  // namespace vkmr
