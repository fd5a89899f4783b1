// Where the threads of an engine meet, with no device, so that ThreadSanitizer sees all of it. Each
// slot has plain memory beside it: if two threads ever held one at once, that would
// race.

#include <gmock/gmock.h>

#include <chrono>
#include <future>
#include <map>
#include <memory>

#include "base/task_group.hpp"
#include "engines/vulkan/feed/ring_queue.hpp"
#include "input/batch_order.hpp"

namespace vkmr::test {
namespace {

using vulkan::LoadedBatch;
using vulkan::RingQueue;

constexpr std::uint64_t kBatches = 3000;
constexpr unsigned kReaders = 4;

/// Starts a call that must have to wait.
template <class Call>
auto start_waiting(const Call& call) {
  auto result = std::async(std::launch::async, call);
  EXPECT_EQ(result.wait_for(std::chrono::milliseconds(30)), std::future_status::timeout);
  return result;
}

TEST(BatchOrder, TellsEachBatchWhatCameBeforeIt) {
  BatchOrder order;
  const auto read = [&] {
    for (std::uint64_t i = 0; i < kBatches / kReaders; ++i) {
      const Ticket ticket = order.issue();
      const std::uint64_t batch = ticket.sequence();
      ticket.count({.records = batch, .lines = 2});
      // It may be asked any number of times.
      for (std::uint64_t asked = 0; asked < batch % 3; ++asked) {
        EXPECT_TRUE(
            (ticket.before() == Tally{.records = batch * (batch - 1) / 2, .lines = 2 * batch}));
      }
    }
  };
  TaskGroup tasks([&] { order.cancel(); });
  for (unsigned i = 1; i < kReaders; ++i) tasks.start(read);
  tasks.finish(read);
  EXPECT_EQ(order.total().lines, 2 * kBatches);
}

TEST(BatchOrder, WaitsForEveryEarlierBatchUnlessOneIsDropped) {
  BatchOrder order;
  std::array<Ticket, 4> tickets{order.issue(), order.issue(), order.issue(), order.issue()};
  tickets[1].count({.records = 10});
  auto third = start_waiting([&] { return tickets[2].before(); });
  tickets[0].count({.records = 5});
  EXPECT_EQ(third.get().records, 15);

  auto fourth = start_waiting([&] { return tickets[3].before(); });
  tickets[2] = {};
  EXPECT_THROW(fourth.get(), Cancelled);
}

/// Readers and the thread that drives a device, as in the GPU engine. A batch's bytes are its
/// number.
class Feeding {
 public:
  explicit Feeding(std::uint32_t slots) : ring_(slots), slot_contents_(slots) {}

  /// Returns how many batches came through, each once and in order, before `fails_at`.
  std::uint64_t run(double step_seconds, std::uint64_t fails_at = kBatches) {
    TaskGroup tasks([&] { ring_.cancel(); });
    auto closer = std::make_shared<ScopeExit>([this] { ring_.close(); });
    for (unsigned i = 0; i < kReaders; ++i)
      tasks.start([this, fails_at, closer] { read(fails_at); });
    closer.reset();
    std::uint64_t finished = 0;
    tasks.finish([&] { finished = drive(step_seconds); });
    return finished;
  }

 private:
  void read(std::uint64_t fails_at) {
    while (true) {
      const std::uint32_t slot = ring_.acquire();
      Ticket ticket = order_.issue();
      const std::uint64_t sequence = ticket.sequence();
      if (sequence >= kBatches) return ring_.release(slot);
      if (sequence == fails_at) throw std::runtime_error("a bad line");
      slot_contents_.at(slot) = sequence;
      ring_.deliver({slot, {std::move(ticket)}});
    }
  }

  std::uint64_t drive(double step_seconds) {
    std::map<std::uint64_t, LoadedBatch> waiting;
    std::uint64_t next = 0;
    for (auto fresh = ring_.take(false); !fresh.empty(); fresh = ring_.take(false)) {
      for (LoadedBatch& loaded : fresh) {
        const std::uint64_t sequence = loaded.batch.ticket.sequence();
        EXPECT_TRUE(waiting.emplace(sequence, std::move(loaded)).second);
      }
      std::vector<LoadedBatch> hashed;
      for (; waiting.contains(next); waiting.erase(next++)) {
        hashed.push_back(std::move(waiting[next]));
        EXPECT_EQ(slot_contents_.at(hashed.back().slot), next);
      }
      ring_.finish(hashed, step_seconds);
    }
    return next;
  }

  BatchOrder order_;
  RingQueue ring_;
  std::vector<std::uint64_t> slot_contents_;
};

TEST(Queues, BringEveryBatchToAFastOrASlowDevice) {
  for (const double step_seconds : {0.0, 10.0}) {
    for (const std::uint32_t slots : {1U, 3U, 40U}) {
      EXPECT_EQ(Feeding(slots).run(step_seconds), kBatches);
    }
  }
}

TEST(Queues, LetAllThreadsLeaveAfterAFailure) {
  for (std::uint64_t fails_at = 0; fails_at < 40; ++fails_at) {
    EXPECT_THROW(Feeding(6).run(0, fails_at), std::runtime_error);
  }
}

TEST(RingQueue, HoldsReadersBackUntilTheDeviceHasShownItsSpeed) {
  RingQueue queue(40);
  const auto deliver = [&](int count) {
    while (count-- > 0) queue.deliver({.slot = queue.acquire()});
  };
  deliver(2);
  auto third = start_waiting([&] { deliver(2); });
  queue.finish(queue.take(false), 1);
  third.get();

  auto many = start_waiting([&] { deliver(40); });
  queue.finish(queue.take(false), 0.001);
  many.get();

  auto one_too_many = start_waiting([&] { deliver(1); });
  queue.cancel();
  EXPECT_THROW(one_too_many.get(), Cancelled);
}

TEST(RingQueue, WaitsForSeveralBatchesUnlessReadersAreHeldUp) {
  RingQueue queue(12);
  queue.deliver({.slot = queue.acquire()});
  auto several = start_waiting([&] { EXPECT_EQ(queue.take(/*has_other_work=*/true).size(), 2); });
  queue.deliver({.slot = queue.acquire()});
  several.get();
  EXPECT_TRUE(queue.take(/*has_other_work=*/true).empty());
}

}  // namespace
}  // namespace vkmr::test
