#pragma once

#include <cstddef>
#include <functional>

namespace vkmr {

/// Hands over what a task has made.
using Handover = std::function<void()>;
using OrderedTask = std::function<Handover()>;

/// Runs tasks side by side, and their handovers one at a time in the order of the tasks.
///
/// `next_task` is called by one thread at a time, until it returns none. At most `slots` tasks are
/// between that call and the end of their handover, and no two of them have the same `slot`.
/// If `next_task`, a task or a handover throws, the earlier handovers still run and the later ones
/// do not. The exception is then thrown here.
void run_in_order(unsigned threads, std::size_t slots,
                  const std::function<OrderedTask(std::size_t slot)>& next_task);

}  // namespace vkmr
