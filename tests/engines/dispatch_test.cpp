// The choice of device, the hand-over between engines, and the cross-check.

#include <gmock/gmock.h>

#include <atomic>
#include <climits>
#include <future>
#include <thread>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "engines/auto/auto_engine.hpp"
#include "engines/cpu/cpu_engine.hpp"
#include "engines/cross_check/cross_check.hpp"
#include "engines/reference/reference_engine.hpp"
#include "engines/samples.hpp"
#include "engines/vulkan/platform.hpp"
#include "hash/sha256/hasher.hpp"
#include "job/run/engine_pool.hpp"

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
  return vulkan::select_device(devices, wanted).index;
}

TEST(DeviceChoice, TakesTheBestThatMatches) {
  EXPECT_EQ(chosen("vulkan"), 4);
  EXPECT_EQ(chosen("GPU"), 4);
  EXPECT_EQ(chosen("rtx"), 4);
  EXPECT_EQ(chosen("3060"), 3);
  EXPECT_EQ(chosen("LLVMpipe"), 0);
  EXPECT_EQ(chosen("2"), 2);
  EXPECT_THROW(chosen("15"), DeviceError);
  EXPECT_THROW(chosen("intel"), DeviceError);
  EXPECT_THROW(select_engine({.device = "cpu:abacus"}, scheme_of(kScheme)), DeviceError);
}

TEST(DeviceChoice, TakesNoSoftwareDeviceForAGpu) {
  std::vector<vulkan::DeviceInfo> devices{{.name = "Soft GPU", .type = DeviceType::software}};
  EXPECT_THAT([&] { vulkan::select_device(devices, "gpu"); },
              ::testing::ThrowsMessage<DeviceError>("Vulkan has no GPU, only software devices"));
  devices.push_back({.index = 1, .name = "V3D", .type = DeviceType::integrated});
  EXPECT_EQ(vulkan::select_device(devices, "gpu").index, 1);
}

/// The CPU engine with a step after each run.
class StandIn : public Engine {
 public:
  using Hook = std::function<void(BatchSource&, CompactRange&)>;
  explicit StandIn(Hook after = {}) : Engine(scheme_of(kScheme)), after_(std::move(after)) {}

 private:
  RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) override {
    RunResult result = engine_->run(source, tree, request);
    if (after_) after_(source, result.tree);
    result.report = {.device = "stand-in"};
    return result;
  }

  std::unique_ptr<Engine> engine_ = make_cpu_engine(scheme(), {.batch_size = 1000, .threads = 2});
  Hook after_;
};

/// Slows the first engine down, so that a GPU has seconds in which to open.
class Brake : public LevelSink {
 public:
  Brake() : LevelSink(kOnlyLeaves) {}
  void on_level(NodeId, std::span<const Digest>) override {
    if (!released) std::this_thread::sleep_for(8ms);
  }

  std::atomic<bool> released = false;
};

const HandOverPolicy kEager{1ms, 0, 0, 0, /*trial_seconds=*/1000};

class HandOver : public ::testing::Test {
 protected:
  /// Checks the root, and returns the report.
  RunReport run(const GpuOpener& open_gpu, Arrival arrival) {
    const auto engine = make_auto_engine(
        std::make_unique<StandIn>([&](BatchSource&, CompactRange&) { brake_.released = true; }),
        open_gpu, kEager);
    const auto source = source_of(text_, arrival);
    const auto [tree, reason, report] =
        engine->run(*source, CompactRange(engine->scheme()), {&brake_});
    EXPECT_EQ(reason, StopReason::end_of_source);
    const Result expected = run_reference(kScheme, text_);
    EXPECT_EQ(format_digest(tree.root()), expected.root);
    EXPECT_TRUE(source->tally() == expected.tally);
    return report;
  }

  static std::unique_ptr<Engine> working_gpu(const std::atomic<bool>&) {
    return std::make_unique<StandIn>();
  }

  static std::unique_ptr<Engine> gpu_lost_at_the_end(const std::atomic<bool>&) {
    return std::make_unique<StandIn>(
        [](BatchSource&, CompactRange&) { throw DeviceError("lost"); });
  }

  std::string text_ = lines_of(random_records(20000), "\r\n\n");
  Brake brake_;
};

TEST_F(HandOver, GoesOnWhereTheCpuStopped) {
  EXPECT_EQ(run(working_gpu, Arrival::as_file).device, "stand-in + stand-in");
}

TEST(AutoEngine, OpensTheGpuAtOnceForAFileThatIsSureToRepayIt) {
  for (const double rate : {1e-3, 1e12}) {
    const auto opened = std::make_shared<std::promise<void>>();
    const auto open = [opened](const std::atomic<bool>&) {
      opened->set_value();
      return nullptr;
    };
    // No interval passes, so nothing is known of the CPU's pace.
    const auto engine =
        make_auto_engine(std::make_unique<StandIn>(), open,
                         {.interval = 1h, .least_bytes = 0, .assumed_processor_rate = rate});
    EXPECT_EQ(run_engine(*engine, "a\nb\n"), run_reference(kScheme, "a\nb\n"));
    const bool repays = rate < 1;
    EXPECT_EQ(opened->get_future().wait_for(repays ? 10s : 20ms) == std::future_status::ready,
              repays);
  }
}

TEST_F(HandOver, WorksInAPipe) {
  EXPECT_EQ(run(working_gpu, Arrival::as_pipe).device, "stand-in + stand-in");
}

TEST_F(HandOver, IsUndoneIfTheGpuIsLostInAFile) {
  const RunReport report = run(gpu_lost_at_the_end, Arrival::as_file);
  EXPECT_EQ(report.device, "stand-in");
  ASSERT_TRUE(report.gpu_failure);
  EXPECT_THAT([&] { std::rethrow_exception(report.gpu_failure); },
              ::testing::ThrowsMessage<DeviceError>("lost"));
}

TEST_F(HandOver, CannotBeUndoneInAPipe) {
  EXPECT_THROW(run(gpu_lost_at_the_end, Arrival::as_pipe), DeviceError);
}

TEST_F(HandOver, IsNotWaitedForWhenTheEngineIsDestroyed) {
  struct Driver {
    std::promise<void> may_return;
    std::promise<bool> saw_abandonment;
    std::promise<void> gpu_closed;
  };
  const auto driver = std::make_shared<Driver>();
  const auto open_slowly = [driver, this](const std::atomic<bool>& abandoned) {
    brake_.released = true;
    driver->may_return.get_future().wait_for(10s);
    driver->saw_abandonment.set_value(abandoned);
    const std::shared_ptr<void> part(nullptr, [driver](void*) { driver->gpu_closed.set_value(); });
    return std::make_unique<StandIn>([part](BatchSource&, CompactRange&) {});
  };
  EXPECT_EQ(run(open_slowly, Arrival::as_file).device, "stand-in");

  auto answer = driver->saw_abandonment.get_future();
  ASSERT_EQ(answer.wait_for(0s), std::future_status::timeout);
  driver->may_return.set_value();
  EXPECT_TRUE(answer.get());
  EXPECT_EQ(driver->gpu_closed.get_future().wait_for(10s), std::future_status::ready);
}

/// Empty batches that stand for as much input as a test says.
class Work final : public BatchSource {
 public:
  Work() : BatchSource(Content::leaves) {}

  /// The work is finished when the result is destroyed.
  std::optional<Batch> start(std::uint64_t bytes) {
    BatchRoom room;
    std::optional<Batch> batch = next(room);
    batch->ticket.input_size = bytes;
    return batch;
  }

  std::optional<PlainRecord> next_record(const Hasher&) override { return std::nullopt; }
  std::uint64_t skip_records(std::uint64_t) override { return 0; }
  std::unique_ptr<BatchSource> twin() override { return nullptr; }
  [[nodiscard]] bool has_random_access() const override { return true; }
  [[nodiscard]] std::optional<std::uint64_t> remaining() const override { return kMiB; }

 private:
  Filler claim(BatchRoom&) override {
    return [](Batch&) {};
  }
};

/// Finishes Work at a pace of its own until it is asked to stop. Each turn that it gets is one
/// function, which is called every millisecond and returns whether the job goes on.
class Pacer : public Engine {
 public:
  using Turn = std::function<bool(Work&)>;
  explicit Pacer(std::vector<Turn> turns) : Engine(scheme_of(kScheme)), turns_(std::move(turns)) {}

  std::size_t turns_taken = 0;

 private:
  RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) override {
    const Turn& turn = turns_.at(std::min(turns_taken++, turns_.size() - 1));
    for (const Stopwatch clock; !request.asks_to_stop(); std::this_thread::sleep_for(1ms)) {
      if (!turn(dynamic_cast<Work&>(source)) || clock.seconds() > 20) return {tree};
    }
    return {tree, StopReason::asked};
  }

  std::vector<Turn> turns_;
};

class Judging : public ::testing::Test {
 protected:
  /// Hashes `speed` KiB a millisecond, for that many milliseconds and then not at all.
  static Pacer::Turn working(std::uint64_t speed, int milliseconds = INT_MAX) {
    return [=](Work& input) mutable {
      if (milliseconds-- > 0) input.start(speed * kKiB);
      return true;
    };
  }

  static bool ends_the_job(Work&) { return false; }

  /// Returns how many turns the CPU and the GPU had.
  std::pair<std::size_t, std::size_t> race(std::vector<Pacer::Turn> cpu_turns,
                                           std::vector<Pacer::Turn> gpu_turns,
                                           double seconds_to_retry = 1000) {
    auto cpu = std::make_unique<Pacer>(std::move(cpu_turns));
    auto gpu = std::make_unique<Pacer>(std::move(gpu_turns));
    const Pacer& cpu_view = *cpu;
    const Pacer& gpu_view = *gpu;
    const auto engine =
        make_auto_engine(std::move(cpu), [&](const std::atomic<bool>&) { return std::move(gpu); },
                         {1ms, 0, 0, 0, 0.15, 0.2, seconds_to_retry});
    engine->run(work_, CompactRange(engine->scheme()));
    return {cpu_view.turns_taken, gpu_view.turns_taken};
  }

  Work work_;
};

TEST_F(Judging, DoesNotTakeReadingForWork) {
  std::vector<std::optional<Batch>> ring;
  const auto fills_its_ring = [&](Work& input) {
    ring.push_back(input.start(kMiB));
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
  const auto finishes = [work = working(1000), left = 400](Work& input) mutable {
    return work(input) && left-- > 0;
  };
  EXPECT_THAT(race({working(1)}, {finishes}), ::testing::Pair(1, 1));
}

TEST_F(Judging, DoesNotHoldAStallAgainstTheCpu) {
  // Spread over the stall, the CPU's work would seem slower than the GPU's.
  const auto stalls = [work = working(1000), turn = 0](Work& input) mutable {
    ++turn;
    return (turn > 100 && turn <= 105) ? work(input) : true;
  };
  const auto slower = [work = working(30), left = 2000](Work& input) mutable {
    return work(input) && left-- > 0;
  };
  EXPECT_THAT(race({working(1000), stalls, ends_the_job}, {working(0), slower}, 0.6),
              ::testing::Pair(3, 2));
}

TEST_F(Judging, GivesAGpuThatLostAnotherTurnLater) {
  const auto for_a_while = [work = working(1), left = 100](Work& input) mutable {
    return work(input) && left-- > 0;
  };
  EXPECT_THAT(race({working(1), for_a_while}, {working(0)}), ::testing::Pair(2, 1));
  EXPECT_THAT(race({working(1)}, {working(0), ends_the_job}, 0.05), ::testing::Pair(2, 2));
}

TEST(Auto, OpensNoGpuForSmallInput) {
  bool opened = false;
  const auto engine = make_auto_engine(std::make_unique<StandIn>(), [&](const std::atomic<bool>&) {
    opened = true;
    return nullptr;
  });
  const std::string text = lines_of(random_records(20000));
  EXPECT_EQ(run_engine(*engine, text), run_reference(kScheme, text));
  EXPECT_FALSE(opened);
}

Result cross_checked(const std::string& text, const Job& job, StandIn::Hook damage = {}) {
  const auto engine =
      make_cross_checked_engine([&] { return std::make_unique<StandIn>(std::move(damage)); },
                                make_reference_engine(scheme_of(kScheme)));
  return run_engine(*engine, text, job);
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
  const auto wrong_hash = [](BatchSource&, CompactRange& tree) {
    tree = CompactRange(tree.scheme(), 0, 2, std::vector<Digest>(1), false);
  };
  const auto wrong_flag = [](BatchSource&, CompactRange& tree) { tree.note_equal_siblings(); };
  EXPECT_THROW(cross_checked("a\nb\n", {}, wrong_hash), MismatchError);
  EXPECT_THROW(cross_checked("a\nb\n", {}, wrong_flag), MismatchError);
}

TEST(Engine, ThatLosesARecordIsCaught) {
  StandIn forgetful([](BatchSource&, CompactRange& tree) { tree = CompactRange(tree.scheme()); });
  EXPECT_THROW(run_engine(forgetful, "a\n"), DeviceError);
}

TEST(CrossCheck, LeavesAFileToTheParallelReader) {
  bool read_in_parallel = false;
  cross_checked(lines_of(random_records(9000)), {}, [&](BatchSource& source, CompactRange&) {
    read_in_parallel = source.has_random_access();
  });
  EXPECT_TRUE(read_in_parallel);
}

TEST(CrossCheck, ReadsAFileInParallelForTheCheckerToo) {
  const std::string text = "head\n" + lines_of(random_records(9000));
  bool read_in_parallel = false;
  const auto engine =
      make_cross_checked_engine([] { return make_reference_engine(scheme_of(kScheme)); },
                                std::make_unique<StandIn>([&](BatchSource& source, CompactRange&) {
                                  read_in_parallel = source.has_random_access();
                                }));
  EXPECT_EQ(run_engine(*engine, text, {{.header_lines = 1}}),
            run_reference(kScheme, text, {{.header_lines = 1}}));
  EXPECT_TRUE(read_in_parallel);
}

TEST(CrossCheck, ReportsAMissingDeviceBeforeBadInput) {
  const auto open = []() -> std::unique_ptr<Engine> {
    std::this_thread::sleep_for(20ms);
    throw DeviceError("missing");
  };
  for (const Arrival arrival : {Arrival::as_file, Arrival::as_pipe}) {
    const auto engine = make_cross_checked_engine(open, std::make_unique<StandIn>());
    EXPECT_THROW(run_engine(*engine, "not hex\n", {{.encoding = Encoding::hex}, arrival}),
                 DeviceError);
  }
}

TEST(CpuEngine, GrowsAndShrinksItsBatchesWithTheRecords) {
  std::vector<std::string> records = random_records(40, 200'000);
  const std::vector<std::string> short_ones = random_records(30'000, 200);
  records.insert(records.end(), short_ones.begin(), short_ones.end());
  const std::string text = lines_of(records);
  const auto engine = make_cpu_engine(scheme_of(kScheme), {.threads = 1});
  const std::string root = format_digest(oracle::root(kScheme, records));
  for (const Arrival arrival : {Arrival::as_file, Arrival::as_pipe}) {
    const auto source = source_of(text, arrival);
    EXPECT_EQ(format_digest(engine->run(*source, CompactRange(engine->scheme())).tree.root()),
              root);
    EXPECT_LT(source->next_sequence(), text.size() / (256 * kKiB));
  }
}

TEST(Count, EqualsTheRecordsOfATree) {
  const std::string text = lines_of(random_records(9000), "\r\n\n") + random_record(9000, 1);
  for (const Arrival arrival : {Arrival::as_file, Arrival::as_pipe}) {
    const auto source = source_of(text, arrival);
    EXPECT_EQ(count_records(*source, {.batch_size = 4096, .threads = 3}), 9001);
    EXPECT_TRUE(source->tally() == run_reference(kScheme, text).tally);
  }
}

}  // namespace
}  // namespace vkmr::test
