#include "diff/compare.hpp"
#include "base/task_group.hpp"

namespace vkmr {

Comparison compare(const LeafFeed& old_side, const LeafFeed& new_side) {
  LeafQueue old_queue;
  LeafQueue new_queue;
  Comparison comparison;
  const auto feed = [](const LeafFeed& side, LeafQueue& queue) {
    side(queue);
    queue.close();
  };
  TaskGroup tasks([&] {
    old_queue.cancel();
    new_queue.cancel();
  });
  tasks.start([&] { feed(old_side, old_queue); });
  tasks.start([&] { feed(new_side, new_queue); });
  tasks.finish([&] {
    LeafWindow old_window(std::bind_front(&LeafQueue::refill, &old_queue));
    LeafWindow new_window(std::bind_front(&LeafQueue::refill, &new_queue));
    comparison.alignment = align(old_window, new_window, [&](const Difference& difference) {
      comparison.differences.set(comparison.count++, difference);
    });
  });
  return comparison;
}

}  // namespace vkmr
