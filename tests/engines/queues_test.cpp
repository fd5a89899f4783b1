// Where the threads of an engine meet, with no device, so that ThreadSanitizer sees all of it. Each
// slot and buffer has plain memory beside it: if two threads ever held one at once, that would
// race.

#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <future>
#include <map>

#include "base/task_group.hpp"
#include "engines/vulkan/feed/ring_queue.hpp"
#include "engines/vulkan/feed/staging_queue.hpp"
#include "input/batch_order.hpp"

namespace vkmr::test {
namespace {

using vulkan::LoadedBatch;
using vulkan::RingQueue;
using vulkan::StagedBatch;
using vulkan::StagingQueue;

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

/// Readers, two uploaders and the thread that drives a device, as in the GPU engine. A batch's
/// bytes are its number.
class Feeding {
 public:
  Feeding(std::uint32_t slots, std::size_t buffers, std::size_t allocatable)
      : ring_(slots),
        staging_(buffers, [=](std::size_t buffer) { return buffer < allocatable; }),
        slot_contents_(slots),
        buffer_contents_(allocatable) {}

  /// Returns how many batches came through, each once and in order, before `fails_at`.
  std::uint64_t run(double step_seconds, std::uint64_t fails_at = kBatches) {
    TaskGroup tasks([&] {
      ring_.cancel();
      staging_.cancel();
    });
    for (unsigned i = 0; i < 2; ++i) ring_.add_feeder();
    for (unsigned i = 0; i < 2; ++i) tasks.start([&] { upload(); });
    for (unsigned i = 0; i < kReaders; ++i) tasks.start([&] { read(fails_at); });
    std::uint64_t finished = 0;
    tasks.finish([&] { finished = drive(step_seconds); });
    return finished;
  }

 private:
  void read(std::uint64_t fails_at) {
    while (true) {
      const std::uint32_t slot = ring_.acquire();
      const std::size_t buffer = staging_.acquire();
      Ticket ticket = order_.issue();
      const std::uint64_t sequence = ticket.sequence();
      if (sequence >= kBatches) {
        staging_.release(buffer);
        ring_.release(slot);
        break;
      }
      if (sequence == fails_at) throw std::runtime_error("a bad line");
      buffer_contents_.at(buffer) = sequence;
      staging_.send({.buffer = buffer, .destination = {slot, {std::move(ticket)}}});
    }
    if (--readers_ == 0) staging_.close();
  }

  void upload() {
    for (auto all = staging_.take(); !all.empty(); all = staging_.take()) {
      for (StagedBatch& staged : all) {
        slot_contents_.at(staged.destination.slot) = buffer_contents_.at(staged.buffer);
        staging_.release(staged.buffer);
        ring_.deliver(std::move(staged.destination));
      }
    }
    ring_.remove_feeder();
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
  StagingQueue staging_;
  std::vector<std::uint64_t> slot_contents_;
  std::vector<std::uint64_t> buffer_contents_;
  std::atomic<unsigned> readers_ = kReaders;
};

TEST(Queues, BringEveryBatchToAFastOrASlowDevice) {
  for (const double step_seconds : {0.0, 10.0}) {
    for (const std::uint32_t slots : {1U, 3U, 40U}) {
      for (const std::size_t allocatable : {1U, 3U, 9U}) {
        EXPECT_EQ(Feeding(slots, 9, allocatable).run(step_seconds), kBatches);
      }
    }
  }
}

TEST(Queues, LetAllThreadsLeaveAfterAFailure) {
  for (std::uint64_t fails_at = 0; fails_at < 40; ++fails_at) {
    EXPECT_THROW(Feeding(6, 3, 3).run(0, fails_at), std::runtime_error);
  }
}

TEST(RingQueue, HoldsReadersBackUntilTheDeviceHasShownItsSpeed) {
  RingQueue queue(40);
  queue.add_feeder();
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
  queue.add_feeder();
  queue.deliver({.slot = queue.acquire()});
  auto several = start_waiting([&] { EXPECT_EQ(queue.take(/*has_other_work=*/true).size(), 2); });
  queue.deliver({.slot = queue.acquire()});
  several.get();
  EXPECT_TRUE(queue.take(/*has_other_work=*/true).empty());
}

TEST(StagingQueue, GetsItsBuffersBackAfterACancelledRun) {
  StagingQueue queue(2, [](std::size_t) { return true; });
  for (int run = 0; run < 2; ++run) {
    queue.reset();
    EXPECT_THAT((std::vector{queue.acquire(), queue.acquire()}),
                ::testing::UnorderedElementsAre(0, 1));
    auto third = start_waiting([&] { return queue.acquire(); });
    auto uploader = start_waiting([&] { return queue.take(); });
    queue.cancel();
    EXPECT_THROW(third.get(), Cancelled);
    EXPECT_THROW(uploader.get(), Cancelled);
  }
}

}  // namespace
}  // namespace vkmr::test
