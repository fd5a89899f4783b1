#pragma once

#include <cstdint>
#include <functional>
#include "base/bytes.hpp"
#include "diff/align.hpp"
#include "diff/leaf_queue.hpp"
#include "store/spool.hpp"

namespace vkmr {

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
Comparison compare(const LeafFeed& old_side, const LeafFeed& new_side);

}  // namespace vkmr
