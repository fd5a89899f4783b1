// Faults below the engine. These run in this process, where the layer's counts can be read.

#include <climits>
#include <thread>

#include "base/error.hpp"
#include "base/task_group.hpp"
#include "engines/auto/gpu_opening.hpp"
#include "faults/harness.hpp"
#include "faults/layer.hpp"
#include "hash/sha256/hasher.hpp"
#include "job/run/engine_pool.hpp"
#include "proof/capture.hpp"
#include "support/proofs.hpp"

namespace vkmr::test {
namespace {

/// Two slices and two batches, so that a run makes every kind of call but few of each. The rolled
/// shaders are the quickest to load, and a sweep opens hundreds of engines.
EngineChoice small_gpu(bool times_stages = false) {
  return {.device = "vulkan",
          .tuning = {.slice_leaves = 512,
                     .batch_size = 32 * kKiB,
                     .threads = 2,
                     .times_stages = times_stages,
                     .hash_form = HashForm::rolled}};
}

const Sample& small_sample() {
  static const Sample sample(random_records(600, 150));
  return sample;
}

/// The message of the DeviceError that a run ends in, or nothing after the right root.
std::optional<std::string> failure_of_run(const EngineChoice& choice = small_gpu()) {
  const Sample& sample = small_sample();
  try {
    const auto engine = select_engine(choice, scheme_of(kScheme));
    EXPECT_EQ(run_engine(*engine, sample.text).root, sample.root);
    return std::nullopt;
  } catch (const DeviceError& error) {
    return error.what();
  }
}

struct SweepResult {
  int failed = 0;
  int survived = 0;
};

/// Timing the stages runs them one after the other, where by default they overlap.
class Sweep : public ::testing::TestWithParam<bool> {
 protected:
  /// Strikes each call in turn, until a run ends before its turn.
  static SweepResult sweep(const std::string& fault, const std::string& cause);
};

INSTANTIATE_TEST_SUITE_P(Schedules, Sweep, ::testing::Bool(),
                         [](const auto& timed) { return timed.param ? "timed" : "overlapped"; });

SweepResult Sweep::sweep(const std::string& fault, const std::string& cause) {
  SweepResult result;
  for (int call = 1;; ++call) {
    const std::string setting = formatted("{}:{}", fault, call);
    SCOPED_TRACE(setting);
    set_layer("discrete_non_coherent", setting);
    const auto failure = failure_of_run(small_gpu(GetParam()));
    // The failure that is reported may be that of another thread than the one that waited.
    const bool may_abandon = failure && layer_counts().failed_waits > 0;
    EXPECT_TRUE(may_abandon || layer_counts().live_objects == 0) << failure.value_or("");
    if (layer_counts().faults == 0) {
      EXPECT_EQ(failure, std::nullopt);
      return result;
    }
    ++(failure ? result.failed : result.survived);
    if (failure) {
      EXPECT_THAT(*failure, HasSubstr(cause));
    }
  }
}

TEST_P(Sweep, OneRefusedCall) {
  const SweepResult result = sweep("refuse", "out of memory");
  EXPECT_GT(result.failed, 50);
  EXPECT_GT(result.survived, 4);
}

TEST_P(Sweep, MemoryThatRunsOut) {
  const SweepResult result = sweep("exhaust", "out of memory");
  EXPECT_GT(result.failed, 0);
  EXPECT_GT(result.survived, 0);
}

void expect_no_survivors(const SweepResult& result) {
  EXPECT_GT(result.failed, 4);
  EXPECT_EQ(result.survived, 0);
}

TEST_P(Sweep, ALostDevice) { expect_no_survivors(sweep("lose", "the device was lost")); }
TEST_P(Sweep, AFailedSubmit) { expect_no_survivors(sweep("submit", "submit")); }
TEST_P(Sweep, AWaitThatTimesOut) { expect_no_survivors(sweep("timeout", "did not finish")); }

TEST_P(Sweep, AProcessThatWasSuspendedDuringAWait) {
  const SweepResult result = sweep("suspend", "");
  EXPECT_EQ(result.failed, 0);
  EXPECT_GT(result.survived, 4);
}

/// How many calls that the fault can strike come before an engine is ready. It is the same each
/// time if the self-test fits one batch.
int calls_of_start_up(const std::string& device, const std::string& fault,
                      const EngineChoice& choice) {
  set_layer(device, formatted("{}:{}", fault, INT_MAX));
  select_engine(choice, scheme_of(kScheme));
  return layer_counts().candidates;
}

void strike_after_start_up(const std::string& fault, const EngineChoice& choice = {"vulkan"}) {
  set_layer("discrete",
            formatted("{}:{}", fault, calls_of_start_up("discrete", fault, choice) + 1));
}

void expect_refusal_at_start_up(const std::string& device, const std::string& fault) {
  SCOPED_TRACE(fault);
  set_layer(device, fault);
  EXPECT_THAT([] { select_engine(small_gpu(), scheme_of(kScheme)); },
              ::testing::ThrowsMessage<DeviceError>(HasSubstr("Pretend " + device + ": it ")));
  EXPECT_EQ(layer_counts().live_objects, 0);
}

TEST(SelfTest, NoticesEachGarbledResult) {
  const int copies = calls_of_start_up("non_coherent", "garble", small_gpu());
  ASSERT_GT(copies, 0);
  for (int copy = 1; copy <= copies; ++copy) {
    expect_refusal_at_start_up("non_coherent", formatted("garble:{}", copy));
  }
}

TEST_P(Sweep, MemoryThatIsGarbledInMidRunIsCaughtByTheCrossCheck) {
  EngineChoice choice = small_gpu(GetParam());
  const int start_up = calls_of_start_up("discrete", "garble", choice);
  choice.cross_check = true;
  int mismatches = 0;
  for (int copy = start_up + 1; copy == start_up + 1 || layer_counts().faults > 0; ++copy) {
    set_layer("discrete", formatted("garble:{}", copy));
    try {
      failure_of_run(choice);  // It checks any root.
    } catch (const MismatchError&) {
      ++mismatches;
    }
  }
  EXPECT_GT(mismatches, 0);
}

TEST(GpuEngine, IsAsGoodAsNewAfterACancelledRun) {
  set_layer("discrete");
  const auto engine = select_engine(small_gpu(), scheme_of(kScheme));
  const auto source = source_of(small_sample().text);
  source->cancel();
  EXPECT_THROW(engine->run(*source, CompactRange(engine->scheme())), Cancelled);
  EXPECT_EQ(run_engine(*engine, small_sample().text).root, small_sample().root);
}

TEST(GpuEngine, IsNotUsedAgainAfterItHasFailed) {
  strike_after_start_up("submit", small_gpu());
  const auto engine = select_engine(small_gpu(), scheme_of(kScheme));
  for (const char* cause : {"submit", "it has failed before"}) {
    EXPECT_THAT([&] { run_engine(*engine, small_sample().text); },
                ::testing::ThrowsMessage<DeviceError>(HasSubstr(cause)));
  }
}

constexpr std::size_t kManyTrees = 60;

/// Each fits one batch and one slice.
void build_many_trees(Engine& engine) {
  static const Sample sample(random_records(200));
  build_side_by_side(engine, kManyTrees, [](TreeTurn&, Engine& shared) {
    EXPECT_EQ(run_engine(shared, sample.text).root, sample.root);
  });
}

TEST(GpuEngine, TakesManyTreesInFewerSubmits) {
  const int start_up = calls_of_start_up("discrete_non_coherent", "submit", small_gpu());
  build_many_trees(*select_engine(small_gpu(), scheme_of(kScheme)));
  EXPECT_LT(layer_counts().candidates - start_up, kManyTrees);
}

TEST(GpuEngine, GetsItsSeatsAndStagingBuffersBackFromFailedRuns) {
  set_layer("discrete");
  const auto engine = select_engine(small_gpu(), scheme_of(kScheme));
  const CompactRange empty(engine->scheme());
  const std::string with_nul = small_sample().text + '\0';
  EXPECT_THROW(engine->run(*source_of(with_nul), empty), InputError);
  build_side_by_side(*engine, kManyTrees, [&](TreeTurn& turn, Engine& shared) {
    const std::string text = formatted("a\n{}\n", turn.position());
    EXPECT_THROW(shared.run(*source_of(text + '\0'), empty), InputError);
    EXPECT_EQ(run_engine(shared, text).root,
              Sample(std::vector<std::string>{"a", std::to_string(turn.position())}).root);
  });
  EXPECT_EQ(run_engine(*engine, small_sample().text).root, small_sample().root);
}

TEST(GpuEngine, HasManyTreesCrossChecked) {
  EngineChoice choice = small_gpu();
  choice.cross_check = true;
  set_layer("discrete");
  build_many_trees(*select_engine(choice, scheme_of(kScheme)));

  const int start_up = calls_of_start_up("discrete", "garble", small_gpu());
  int mismatches = 0;
  for (int copy = 1; copy <= 6; ++copy) {
    set_layer("discrete", formatted("garble:{}", start_up + copy));
    try {
      build_many_trees(*select_engine(choice, scheme_of(kScheme)));  // It checks every root.
    } catch (const MismatchError&) {
      ++mismatches;
    } catch (const DeviceError& error) {
      EXPECT_THAT(error.what(), HasSubstr("miscounted"));
    }
  }
  EXPECT_GT(mismatches, 0);
}

TEST(GpuEngine, EndsManyTreesWithTheCauseOfItsFailure) {
  for (const auto& [fault, cause] : {std::pair("lose", "the device was lost"),
                                     {"submit", "submit"},
                                     {"timeout", "did not finish"}}) {
    strike_after_start_up(fault, small_gpu());
    const auto engine = select_engine(small_gpu(), scheme_of(kScheme));
    EXPECT_THAT([&] { build_many_trees(*engine); },
                ::testing::ThrowsMessage<DeviceError>(::testing::AllOf(
                    ::testing::StartsWith("Pretend discrete: "), HasSubstr(cause))));
  }
}

TEST(GpuEngine, TakesManyTreesInTurnIfMemoryHasRunOut) {
  strike_after_start_up("exhaust", small_gpu());
  build_many_trees(*select_engine(small_gpu(), scheme_of(kScheme)));
  EXPECT_GT(layer_counts().faults, 0);
}

TEST(GpuEngine, LeavesItsDriverAloneIfExitHasTornThatDown) {
  ::testing::GTEST_FLAG(death_test_style) = "threadsafe";
  set_layer("discrete");
  static std::unique_ptr<Engine> engine;
  const auto free_at_exit = [] {
    std::atexit([] {
      const int objects = layer_counts().live_objects;
      engine.reset();
      std::_Exit(layer_counts().live_objects == objects ? 0 : 1);
    });
    engine = select_engine(small_gpu(), scheme_of(kScheme));
    std::exit(2);  // NOLINT(concurrency-mt-unsafe)
  };
  EXPECT_EXIT(free_at_exit(), ::testing::ExitedWithCode(0), "");
}

TEST(SelfTest, NoticesMemoryThatIsNotSynchronised) {
  expect_refusal_at_start_up("non_coherent", "no_flush");
  expect_refusal_at_start_up("non_coherent", "no_invalidate");
}

TEST(Layer, SendsUploadsThroughTheCopyQueue) {
  set_layer("discrete");
  EXPECT_EQ(failure_of_run(), std::nullopt);
  EXPECT_GT(layer_counts().copy_queue_submits, 0);
}

TEST(Layer, MakesACrowdedDeviceShrinkItsBuffers) {
  set_layer("crowded");
  const auto engine = select_engine({.device = "vulkan"}, scheme_of(kScheme));
  EXPECT_GT(layer_counts().refusals, 0);
  EXPECT_GT(layer_counts().live_objects, 0);
}

/// Reads crawl until the layer has struck, so the CPU is still at work by then.
class CrawlingStorage : public Storage {
 public:
  explicit CrawlingStorage(const std::string& text) : storage_(memory_storage(bytes_of(text))) {}

  [[nodiscard]] std::uint64_t size() const override { return storage_->size(); }
  void read_at(std::uint64_t offset, MutableBytes into) const override {
    if (layer_counts().faults == 0) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    storage_->read_at(offset, into);
  }

 private:
  std::unique_ptr<Storage> storage_;
};

/// Checks the root and a proof of a file that is large enough for `auto` to look for a GPU.
RunReport run_auto(const std::string& fault, int calls_after_start_up) {
  static const Sample sample = [] {
    std::vector<std::string> records = random_records(34000);
    for (std::string& record : records) record.resize(1000, '.');
    return Sample(records);
  }();
  EngineChoice choice{.device = "vulkan",
                      .tuning = {.slice_leaves = 256, .batch_size = 32 * kKiB, .threads = 1}};
  const int call = calls_of_start_up("discrete", fault, choice) + calls_after_start_up;
  set_layer("discrete", formatted("{}:{}", fault, call));

  choice.device = "auto";
  LineSource source(ByteInput(std::make_unique<CrawlingStorage>(sample.text)), {});
  const CompactRange start(scheme_of(kScheme));
  PathCapture prover(start, std::vector<std::uint64_t>{33999});
  const auto [tree, reason, report] =
      select_engine(choice, start.scheme())->run(source, start, {&prover});
  EXPECT_GT(layer_counts().faults, 0);
  EXPECT_EQ(format_digest(tree.root()), sample.root);
  EXPECT_EQ(source.tally().records, 34000);
  for_each_proof(prover, tree,
                 [](const auto& proof) { EXPECT_EQ(format_digest(proof.root), sample.root); });
  return report;
}

TEST(Auto, LeavesTheJobToTheCpuIfTheGpuFailsAtStartUp) {
  for (const char* fault : {"lose", "garble"}) EXPECT_EQ(run_auto(fault, 0).device, "cpu");
}

TEST(Auto, ReadsAFileAgainIfTheGpuFailsLater) {
  for (const char* fault : {"lose", "submit", "timeout"}) {
    const RunReport report = run_auto(fault, 3);
    EXPECT_EQ(report.device, "cpu");
    ASSERT_TRUE(report.gpu_failure);
    EXPECT_THAT([&] { std::rethrow_exception(report.gpu_failure); },
                ::testing::ThrowsMessage<DeviceError>(HasSubstr("Pretend discrete: ")));
  }
}

TEST(Auto, LeavesSmallAndSoftwareDevicesAlone) {
  for (const char* device : {"pi4", "pi5", "minimum", ""}) {
    set_layer(device);
    EXPECT_EQ(find_gpu(scheme_of(kScheme), small_gpu().tuning, false, false), nullptr) << device;
  }
  set_layer("portability");
  EXPECT_NE(find_gpu(scheme_of(kScheme), small_gpu().tuning, false, false), nullptr);
}

using DeviceFault = Program;

TEST_F(DeviceFault, IsNotInferredFromBadLinesThatTheCheckerFindsFirst) {
  set_layer("discrete");
  const Outcome outcome =
      run("{ echo zz; seq -w 100000; } >bad; echo 61 >good; "
          "vkmr --device vulkan --cross-check --input hex $(yes bad | head -n 40) good");
  EXPECT_EQ(outcome.status, 2) << outcome.err;
  EXPECT_EQ(outcome.out, Sample({"a"}).root + "  good\n");
}

TEST_F(DeviceFault, EndsAPipeUnderAuto) {
  strike_after_start_up("lose");
  fails("vkmr --threads 1 < <(yes)", 3, "the device was lost");
}

/// Its fault ends the endless input as soon as the GPU has taken over.
class DriverTrial : public Program {
 protected:
  const std::string job_ = kOwnCache + "vkmr --threads 1 < <(yes)";
};

TEST_F(DriverTrial, IsRepeatedOnlyIfTheDriversChange) {
  strike_after_start_up("lose");
  const std::string job = job_ + "; stat -c %y cache/vkmr/*.trial";
  const std::string first = ok(job);
  EXPECT_EQ(ok(job), first);
  EXPECT_NE(ok("VK_LOADER_DEBUG=error " + job), first);
}

TEST_F(DriverTrial, IsForgottenAfterACrash) {
  strike_after_start_up("crash");
  fails(job_, 3, "crashed with a Vulkan driver loaded");
  EXPECT_EQ(ok("ls cache/vkmr | sed 's/.*[.]//'"), "pipelines\n");
}

TEST_F(DeviceFault, GivesStatus3AndNamesTheDevice) {
  for (const char* fault : {"exhaust", "lose:9", "submit:4", "timeout:5", "garble:2"}) {
    set_layer("discrete", fault);
    fails("vkmr --device vulkan in", 3, "vkmr: Pretend discrete: ");
  }
}

}  // namespace
}  // namespace vkmr::test
