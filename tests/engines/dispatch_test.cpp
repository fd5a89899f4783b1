// The choice of device, the hand-over between engines, and the cross-check.

#include <gmock/gmock.h>

#include <atomic>
#include <climits>
#include <thread>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "cpu/cpu_engine.hpp"
#include "dispatch/auto_engine.hpp"
#include "dispatch/cross_check.hpp"
#include "dispatch/select_engine.hpp"
#include "engines/samples.hpp"
#include "reference/reference_engine.hpp"
#include "sha256/schemes.hpp"

namespace vkmr::test {
namespace {

using namespace std::chrono_literals;
using vulkan::DeviceType;

constexpr SchemeId kScheme = SchemeId::bitcoin;

std::size_t chosen(std::string_view wanted) {
  const std::vector<vulkan::DeviceInfo> devices{
      {.index = 0, .name = "llvmpipe (LLVM 15)", .type = DeviceType::software, .memory = 9},
      {.index = 1, .name = "Old RTX", .type = DeviceType::discrete, .memory = 8, .obstacle = "old"},
      {.index = 2, .name = "AMD Radeon", .type = DeviceType::integrated, .memory = 7},
      {.index = 3, .name = "GeForce RTX 3060", .type = DeviceType::discrete, .memory = 1},
      {.index = 4, .name = "GeForce RTX 4090", .type = DeviceType::discrete, .memory = 2}};
  return select_device(devices, wanted).index;
}

TEST(DeviceChoice, TakesTheBestThatMatches) {
  EXPECT_EQ(chosen("vulkan"), 4);
  EXPECT_EQ(chosen("rtx"), 4);
  EXPECT_EQ(chosen("3060"), 3);
  EXPECT_EQ(chosen("LLVMpipe"), 0);
  EXPECT_EQ(chosen("2"), 2);
  EXPECT_THROW(chosen("15"), DeviceError);
  EXPECT_THROW(chosen("intel"), DeviceError);
  EXPECT_THROW(select_engine({.device = "cpu:abacus"}, kScheme), DeviceError);
}

/// The CPU engine with a step after each run.
class StandIn : public Engine {
 public:
  using Hook = std::function<void(Input&, CompactRange&)>;

  explicit StandIn(Hook after = {}) : after_(std::move(after)) {}

  RunReport run(Input& input, CompactRange& tree, TreeObserver* observer) override {
    engine_->run(input, tree, observer);
    if (after_) after_(input, tree);
    return {.device = "stand-in"};
  }

 private:
  std::unique_ptr<Engine> engine_ = make_cpu_engine(kScheme, {.batch_size = 1000, .threads = 2});
  Hook after_;
};

/// Slows the first engine down, so that a GPU has seconds in which to open.
class Brake : public TreeObserver {
 public:
  [[nodiscard]] bool wants_leaves() const override { return true; }
  void on_leaves(std::uint64_t, std::span<const Digest>) override {
    if (!released) std::this_thread::sleep_for(8ms);
  }
  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t, std::uint64_t) const override {
    return {};
  }
  void on_pairs(unsigned, std::uint64_t, std::span<const Digest>) override {}

  std::atomic<bool> released = false;
};

class HandOver : public ::testing::Test {
 protected:
  /// Checks the root, and returns the report.
  RunReport run(const GpuOpener& open_gpu, Arrival arrival) {
    const HandOverPolicy eager{1ms, 0, 0, 0, /*trial_seconds=*/1000};
    const auto engine = make_auto_engine(
        std::make_unique<StandIn>([&](Input&, CompactRange&) { brake_.released = true; }), open_gpu,
        eager);
    const auto input = input_of(text_, {}, arrival);
    CompactRange tree(sha256::scheme(kScheme));
    RunReport report = engine->run(*input, tree, &brake_);
    const Result expected = run_reference(kScheme, text_);
    EXPECT_EQ(format_digest(tree.root()), expected.root);
    EXPECT_TRUE(input->tally() == expected.tally);
    return report;
  }

  static std::unique_ptr<Engine> working_gpu() { return std::make_unique<StandIn>(); }

  static std::unique_ptr<Engine> gpu_lost_at_the_end() {
    return std::make_unique<StandIn>([](Input&, CompactRange&) { throw DeviceError("lost"); });
  }

  std::string text_ = lines_of(random_records(20000), "\r\n\n");
  Brake brake_;
};

TEST_F(HandOver, GoesOnWhereTheCpuStopped) {
  EXPECT_EQ(run(working_gpu, Arrival::as_file).device, "stand-in + stand-in");
}

TEST_F(HandOver, WorksInAPipe) {
  EXPECT_EQ(run(working_gpu, Arrival::as_pipe).device, "stand-in + stand-in");
}

TEST_F(HandOver, IsUndoneIfTheGpuIsLostInAFile) {
  const RunReport report = run(gpu_lost_at_the_end, Arrival::as_file);
  EXPECT_EQ(report.device, "stand-in");
  EXPECT_THAT(report.warnings, ::testing::ElementsAre("lost; the CPU did the work"));
}

TEST_F(HandOver, CannotBeUndoneInAPipe) {
  EXPECT_THROW(run(gpu_lost_at_the_end, Arrival::as_pipe), DeviceError);
}

/// Reads nothing, but reports work at a pace of its own until it is paused. Each turn that it gets
/// is one function, which is called every millisecond and returns whether the job goes on.
class Pacer : public Engine {
 public:
  using Turn = std::function<bool(Input&)>;

  explicit Pacer(std::vector<Turn> turns) : turns_(std::move(turns)) {}

  RunReport run(Input& input, CompactRange&, TreeObserver*) override {
    const Turn& turn = turns_.at(std::min(turns_taken++, turns_.size() - 1));
    const Stopwatch clock;
    while (!input.paused() && turn(input) && clock.seconds() < 20) std::this_thread::sleep_for(1ms);
    return {};
  }

  std::size_t turns_taken = 0;

 private:
  std::vector<Turn> turns_;
};

class Judging : public ::testing::Test {
 protected:
  /// Hashes `speed` KiB a millisecond, for that many milliseconds and then not at all.
  static Pacer::Turn working(std::uint64_t speed, int milliseconds = INT_MAX) {
    return [=](Input& input) mutable {
      if (milliseconds-- > 0) input.add_hashed_bytes(speed * kKiB);
      return true;
    };
  }
  static bool ends_the_job(Input&) { return false; }

  /// Returns how many turns the CPU and the GPU had.
  static std::pair<std::size_t, std::size_t> race(std::vector<Pacer::Turn> cpu_turns,
                                                  std::vector<Pacer::Turn> gpu_turns,
                                                  double seconds_to_retry = 1000) {
    auto cpu = std::make_unique<Pacer>(std::move(cpu_turns));
    auto gpu = std::make_unique<Pacer>(std::move(gpu_turns));
    const Pacer& cpu_view = *cpu;
    const Pacer& gpu_view = *gpu;
    const auto engine = make_auto_engine(std::move(cpu), [&] { return std::move(gpu); },
                                         {1ms, 0, 0, 0, 0.15, 0.2, seconds_to_retry});
    const std::string text(kMiB, 'a');
    CompactRange tree(sha256::scheme(kScheme));
    engine->run(*input_of(text), tree, nullptr);
    return {cpu_view.turns_taken, gpu_view.turns_taken};
  }
};

TEST_F(Judging, DoesNotTakeReadingForWork) {
  const auto fills_its_ring = [](Input& input) {
    if (input.at_line_start()) input.advance(kMiB / 2);
    return true;
  };
  EXPECT_THAT(race({working(1), ends_the_job}, {fills_its_ring}), ::testing::Pair(2, 1));
}

TEST_F(Judging, TakesTheJobFromASlowerGpu) {
  EXPECT_THAT(race({working(1000), ends_the_job}, {working(1)}), ::testing::Pair(2, 1));
}

TEST_F(Judging, GoesOnAfterAGoodStart) {
  EXPECT_THAT(race({working(1), ends_the_job}, {working(1000, 300)}), ::testing::Pair(2, 1));
}

TEST_F(Judging, LeavesTheJobWithAFasterGpu) {
  const auto finishes = [work = working(1000), left = 400](Input& input) mutable {
    return work(input) && left-- > 0;
  };
  EXPECT_THAT(race({working(1)}, {finishes}), ::testing::Pair(1, 1));
}

TEST_F(Judging, DoesNotHoldAStallAgainstTheCpu) {
  // Spread over the stall, the CPU's work would seem slower than the GPU's.
  const auto stalls = [work = working(1000), turn = 0](Input& input) mutable {
    ++turn;
    return (turn > 100 && turn <= 105) ? work(input) : true;
  };
  const auto slower = [work = working(30), left = 2000](Input& input) mutable {
    return work(input) && left-- > 0;
  };
  EXPECT_THAT(race({working(1000), stalls, ends_the_job}, {working(0), slower}, 0.6),
              ::testing::Pair(3, 2));
}

TEST_F(Judging, GivesAGpuThatLostAnotherTurnLater) {
  const auto for_a_while = [work = working(1), left = 100](Input& input) mutable {
    return work(input) && left-- > 0;
  };
  EXPECT_THAT(race({working(1), for_a_while}, {working(0)}), ::testing::Pair(2, 1));
  EXPECT_THAT(race({working(1)}, {working(0), ends_the_job}, 0.05), ::testing::Pair(2, 2));
}

TEST(Auto, OpensNoGpuForSmallInput) {
  bool opened = false;
  const auto engine = make_auto_engine(std::make_unique<StandIn>(), [&] {
    opened = true;
    return nullptr;
  });
  const std::string text = lines_of(random_records(20000));
  EXPECT_EQ(run_engine(*engine, kScheme, text), run_reference(kScheme, text));
  EXPECT_FALSE(opened);
}

Result cross_checked(const std::string& text, const Job& job, StandIn::Hook damage = {}) {
  const auto engine = make_cross_checked_engine(std::make_unique<StandIn>(std::move(damage)),
                                                make_reference_engine(kScheme));
  return run_engine(*engine, kScheme, text, job);
}

TEST(CrossCheck, GivesTheResultOfBoth) {
  const std::string text = "\xef\xbb\xbfhead\n" + lines_of(random_records(9000), "\r\n");
  for (const Arrival arrival : {Arrival::as_file, Arrival::as_pipe}) {
    for (const Encoding encoding : {Encoding::text, Encoding::hex}) {
      const Job job{{.encoding = encoding, .header_lines = 1}, arrival};
      EXPECT_EQ(cross_checked(text, job), run_reference(kScheme, text, job));
    }
  }
}

TEST(CrossCheck, CatchesAnyDifference) {
  const auto wrong_hash = [](Input&, CompactRange& tree) {
    tree = CompactRange(tree.scheme(), 0, 2, std::vector<Digest>(1), false);
  };
  const auto wrong_flag = [](Input&, CompactRange& tree) { tree.note_equal_siblings(); };
  EXPECT_THROW(cross_checked("a\nb\n", {}, wrong_hash), MismatchError);
  EXPECT_THROW(cross_checked("a\nb\n", {}, wrong_flag), MismatchError);
}

TEST(CrossCheck, LeavesAFileToTheParallelReader) {
  bool read_in_parallel = false;
  cross_checked(lines_of(random_records(9000)), {},
                [&](Input& input, CompactRange&) { read_in_parallel = !input.at_line_start(); });
  EXPECT_TRUE(read_in_parallel);
}

TEST(Count, EqualsTheRecordsOfATree) {
  const std::string text = lines_of(random_records(9000), "\r\n\n") + random_record(9000, 1);
  for (const Arrival arrival : {Arrival::as_file, Arrival::as_pipe}) {
    const auto input = input_of(text, {}, arrival);
    count_records(*input, {.batch_size = 4096, .threads = 3});
    EXPECT_TRUE(input->tally() == run_reference(kScheme, text).tally);
  }
}

}  // namespace
}  // namespace vkmr::test
