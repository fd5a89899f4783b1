#include <gmock/gmock.h>

#include <numeric>
#include <thread>

#include "base/error.hpp"
#include "base/task_group.hpp"

namespace vkmr::test {
namespace {

TEST(OrderedTasks, HandOverInOrderWithinTheirSlots) {
  for (const auto& [threads, slots] : {std::pair(1U, 1U), {4U, 1U}, {4U, 7U}}) {
    std::vector<int> handed_over;
    std::vector<int> by_slot(slots);
    int next = 0;
    run_in_order(threads, slots, [&](std::size_t slot) -> OrderedTask {
      if (next == 200) return nullptr;
      return [&, slot, number = next++] {
        by_slot.at(slot) = number;
        std::this_thread::sleep_for(std::chrono::microseconds(number * 37 % 200));
        return [&, slot] { handed_over.push_back(by_slot[slot]); };
      };
    });
    std::vector<int> expected(200);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(handed_over, expected);
  }
}

TEST(OrderedTasks, ThrowTheEarliestFailureAfterAllBeforeIt) {
  enum class Step { claim, task, handover };
  for (const Step failing : {Step::claim, Step::task, Step::handover}) {
    int next = 0;
    int handed_over = 0;
    const auto pass = [&](Step step, int number) {
      // Later tasks get to fail first.
      if (number == 10) std::this_thread::sleep_for(std::chrono::milliseconds(5));
      if (step == failing && number >= 10) throw InputError("{}", number);
    };
    const auto claim = [&](std::size_t) -> OrderedTask {
      pass(Step::claim, next);
      return [&, number = next++] {
        pass(Step::task, number);
        return [&, number] {
          pass(Step::handover, number);
          ++handed_over;
        };
      };
    };
    EXPECT_THAT([&] { run_in_order(4, 8, claim); }, ::testing::ThrowsMessage<InputError>("10"));
    EXPECT_EQ(handed_over, 10);
  }
}

}  // namespace
}  // namespace vkmr::test
