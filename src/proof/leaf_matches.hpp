#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/mutex.hpp"
#include "base/text.hpp"
#include "hash/digest.hpp"
#include "store/spool.hpp"

namespace vkmr {

/// Leaves to look for among very many others, each with a number from 0 to size() - 1.
class LeafSet {
 public:
  explicit LeafSet(std::size_t most_leaves) : slots_(std::bit_ceil(4 * most_leaves + 256), kFree) {}

  [[nodiscard]] std::size_t size() const { return leaves_.size(); }
  [[nodiscard]] const Digest& operator[](std::size_t number) const { return leaves_[number]; }

  /// Returns the leaf's number. A leaf that is added again keeps its number.
  std::size_t add(const Digest& leaf) {
    std::uint32_t& number = slots_[slot_of(leaf)];
    if (number != kFree) return number;
    number = static_cast<std::uint32_t>(leaves_.size());
    leaves_.push_back(leaf);
    return number;
  }

  [[nodiscard]] std::optional<std::size_t> find(const Digest& leaf) const {
    const std::uint32_t number = slots_[slot_of(leaf)];
    return number != kFree ? std::optional<std::size_t>(number) : std::nullopt;
  }

 private:
  static constexpr std::uint32_t kFree = UINT32_MAX;

  /// The slot that has the leaf, or the free slot where it belongs.
  [[nodiscard]] std::size_t slot_of(const Digest& leaf) const {
    auto slot = static_cast<std::size_t>(fingerprint(leaf));
    while (true) {
      slot &= slots_.size() - 1;
      if (slots_[slot] == kFree || leaves_[slots_[slot]] == leaf) return slot;
      ++slot;
    }
  }

  std::vector<Digest> leaves_;
  std::vector<std::uint32_t> slots_;
};

struct SoughtLeaves {
  /// Each must be in the tree. Their proofs come in this order, and those of one leaf by index.
  std::vector<Digest> leaves;
  /// If set, the proofs come by ascending index instead, and each only once.
  bool by_index = false;
  /// Leaves that the user may have meant. They get no proof, but a failed search names them.
  std::vector<Digest> alternatives;

  [[nodiscard]] bool proofs_ascend() const { return by_index || leaves.size() == 1; }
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
/// goes to temporary files.
class LeafMatches {
 public:
  LeafMatches(const SoughtLeaves& sought, std::size_t memory_limit);

  /// Takes the tree's leaves in order, and returns the indexes of those that get a proof.
  std::vector<std::uint64_t> search(std::uint64_t first, std::span<const Digest> leaves);
  void forget_from(std::uint64_t index);

  /// Ends a search of that many records, and counts the proofs. Throws AbsentRecordError.
  std::uint64_t finish(std::uint64_t records);
  /// The index and the leaf of the proof at that position. Safe from several threads.
  std::pair<std::uint64_t, Digest> at(std::uint64_t position);

 private:
  void check_all_found(std::uint64_t records) const;

  /// Numbers the sought leaves, and after them the alternatives.
  LeafSet leaves_;
  std::vector<std::size_t> sought_;
  std::size_t first_alternative_;
  std::vector<std::size_t> alternatives_;
  bool proofs_ascend_;
  /// By number, the index at which each leaf first stands, or kMaxLeaves.
  std::vector<std::uint64_t> first_seen_;

  Mutex reading_mutex_;
  /// The index of each match, and the number of its leaf.
  SortedSpool indexes_;
  Spool<std::size_t> numbers_;
  /// The same pairs in the order in which they were sought, unless the proofs ascend.
  std::vector<std::pair<std::uint64_t, std::size_t>> reordered_;
};

}  // namespace vkmr
