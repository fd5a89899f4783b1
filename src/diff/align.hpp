#pragma once

#include <cstdint>
#include <functional>
#include "diff/anchors.hpp"
#include "diff/leaf_queue.hpp"

namespace vkmr {

/// The longest run of changed, inserted or deleted records after which the sides get back in step.
inline constexpr std::uint64_t kLongestEdit = std::uint64_t{1} << 20;

/// The old side's records from `begin` up to `end` have become the new side's. One range may be
/// empty.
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

}  // namespace vkmr
