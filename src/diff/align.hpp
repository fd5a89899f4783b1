#pragma once

#include <cstdint>
#include <functional>

#include "base/bytes.hpp"
#include "diff/anchors.hpp"
#include "diff/leaf_queue.hpp"
#include "store/spool.hpp"

namespace vkmr {

/// The longest run of changed, inserted or deleted records after which the sides get back in step.
inline constexpr std::uint64_t kLongestEdit = std::uint64_t{1} << 20;

/// The old side's records from `begin` up to `end` have become the new side's. One may be empty.
struct Difference {
  IndexPair begin;
  IndexPair end;

  bool operator==(const Difference&) const = default;
};

struct Alignment {
  /// The sides did not get back in step, so the last difference has all the rest.
  bool has_lost_step = false;
  /// The sums of the fingerprints of each side's differing leaves.
  std::uint64_t old_sum = 0;
  std::uint64_t new_sum = 0;
};

/// Reads both sides to their ends, and reports what differs, in order. Between two differences lies
/// at least one equal record. It takes linear time, and memory in proportion to `longest_edit`.
Alignment align(LeafWindow& old_side, LeafWindow& new_side,
                const std::function<void(const Difference&)>& report,
                std::uint64_t longest_edit = kLongestEdit);

/// The same for chunks, which keep their places: each is compared only with the one at its index.
void compare_by_position(LeafWindow& old_side, LeafWindow& new_side,
                         const std::function<void(const Difference&)>& report);

enum class Pairing { aligned, by_position };

/// Gives all the leaves of one side to the queue, in order.
using LeafFeed = std::function<void(LeafQueue&)>;

/// How two lists of records differ. Many differences go to a temporary file.
struct Comparison {
  Spool<Difference> differences{8 * kMiB};
  std::uint64_t count = 0;
  Alignment alignment;

  Difference at(std::uint64_t position) { return differences.at(position); }
};

/// Runs both feeds at once. If either throws, there is no result.
Comparison compare(const LeafFeed& old_side, const LeafFeed& new_side,
                   Pairing pairing = Pairing::aligned);

}  // namespace vkmr
