#include "engines/auto/auto_engine.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <utility>

#include "base/error.hpp"
#include "base/task_group.hpp"
#include "base/ticker.hpp"
#include "engines/auto/pace.hpp"

namespace vkmr {
namespace {

/// A pipe is expected to go on for this many times as long as it has. The guess is bold, since a
/// job that ends does not wait for the GPU that it has begun to open.
constexpr double kPipeOutlook = 12;

/// Decides whether the CPU or the GPU has the turn, and remembers the GPU from one run to the next.
class AutoEngine : public Engine {
 public:
  AutoEngine(std::unique_ptr<Engine> cpu, GpuOpener open_gpu, const HandOverPolicy& policy)
      : Engine(cpu->scheme()),
        cpu_(std::move(cpu)),
        open_gpu_(std::move(open_gpu)),
        policy_(policy) {}

 private:
  RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) override {
    // One run at a time may have the GPU. The others stay on the CPU.
    if (request.runs_beside_others ||
        source.remaining().value_or(UINT64_MAX) < policy_.least_bytes || is_taken_.exchange(true)) {
      return cpu_->run(source, tree, request);
    }
    const ScopeExit release([this] { is_taken_ = false; });
    if (gpu_ruled_out_) return cpu_->run(source, tree, request);

    if (source.has_random_access()) {
      // Short lines take about four times as many compressions for each byte as chunks do.
      const double rate =
          policy_.assumed_processor_rate * (source.content() == Content::chunks ? 4 : 1);
      open_if_worth_it(static_cast<double>(source.remaining().value_or(0)) / rate /
                       os::usable_processors());
    }
    RunResult result = run_on_cpu(source, tree, request);
    RunReport report = result.report;
    const auto goes_on = [&] {
      if (source.remaining() == 0) result.reason = StopReason::end_of_source;
      return result.reason == StopReason::asked && !request.asks_to_stop();
    };
    while (goes_on()) {
      result = run_on_gpu(source, result.tree, request, report);
      if (goes_on()) result = run_on_cpu(source, result.tree, request);
    }
    report.gpu_failure = std::exchange(failure_, nullptr);
    result.report = std::move(report);
    return result;
  }

  /// Runs the engine until `is_over`, which another thread asks at intervals, says so.
  RunResult take_turn(Engine& engine, BatchSource& source, const CompactRange& tree,
                      const RunRequest& request, const std::function<bool()>& is_over) const {
    std::atomic<bool> over = false;
    const Ticker watcher(policy_.interval, [&] { over = over || is_over(); });
    RunRequest turn = request;
    turn.should_stop = [&] { return over || request.asks_to_stop(); };
    return engine.run(source, tree, turn);
  }

  RunResult run_on_cpu(BatchSource& source, const CompactRange& tree, const RunRequest& request) {
    rate_before_opening_ = 0;
    std::optional<CpuPace> pace;
    return take_turn(*cpu_, source, tree, request, [&] {
      if (pace) return !gpu_ruled_out_ && gpu_should_take_over(source, *pace);
      // The first interval goes on starting threads, which says nothing about their speed.
      pace.emplace(source);
      return false;
    });
  }

  bool gpu_should_take_over(const BatchSource& source, CpuPace& pace) {
    // Opening a GPU slows the CPU, which would flatter the GPU, so the earlier rate is kept.
    cpu_rate_ = std::max(pace.measure_bytes_per_second(), rate_before_opening_);
    if (cpu_rate_ == 0) return false;

    // All that is known of a pipe is that one which has run long will probably run longer.
    double seconds_left = pace.limited_by_hashing() ? kPipeOutlook * pace.seconds() : 0;
    if (source.has_random_access()) {
      seconds_left = static_cast<double>(source.remaining().value_or(0)) / cpu_rate_;
    } else if (seconds_left == 0 && pace.seconds() > policy_.seconds_to_open) {
      pace = CpuPace(source);
    }

    if (open_if_worth_it(seconds_left)) rate_before_opening_ = cpu_rate_;
    try {
      if (!gpu_ && opening_ && opening_->is_done()) {
        gpu_ = opening_->take();
        gpu_ruled_out_ = gpu_ == nullptr;
      }
    } catch (const std::exception&) {
      rule_out_gpu();
    }
    return gpu_ && seconds_left > policy_.seconds_to_hand_over &&
           since_gpu_lost_.seconds() >= seconds_to_retry_;
  }

  bool open_if_worth_it(double seconds_left) {
    if (gpu_ || opening_ || seconds_left <= policy_.seconds_to_open) return false;
    try {
      opening_.emplace(open_gpu_);
    } catch (const std::exception&) {
      rule_out_gpu();
    }
    return true;
  }

  /// If the GPU fails, the source and the tree are back where they were.
  RunResult run_on_gpu(BatchSource& source, const CompactRange& tree, const RunRequest& request,
                       RunReport& report) {
    const std::function<void()> rewind = source.bookmark();
    try {
      GpuJudge judge(source, cpu_rate_, policy_);
      RunResult result =
          take_turn(*gpu_, source, tree, request, [&] { return judge.has_fallen_behind(); });
      if (!report.stages) {
        report.device += " + " + result.report.device;
        report.stages.emplace();
      }
      report.stages->add(result.report.stages.value_or(StageTimes{}));
      if (result.reason == StopReason::asked) {
        since_gpu_lost_ = {};
        seconds_to_retry_ = std::max(2 * seconds_to_retry_, policy_.seconds_to_retry);
      }
      return result;
    } catch (const DeviceError&) {
      gpu_ruled_out_ = true;
      if (!rewind) throw;
      failure_ = std::current_exception();
      rewind();
      return {tree, StopReason::asked};
    }
  }

  void rule_out_gpu() {
    gpu_ruled_out_ = true;
    failure_ = std::current_exception();
  }

  std::unique_ptr<Engine> cpu_;
  GpuOpener open_gpu_;
  HandOverPolicy policy_;

  /// Only the run that has set this flag uses the members below it.
  std::atomic<bool> is_taken_ = false;
  std::optional<GpuOpening> opening_;
  std::unique_ptr<Engine> gpu_;
  bool gpu_ruled_out_ = false;
  std::exception_ptr failure_;

  double cpu_rate_ = 0;
  double rate_before_opening_ = 0;
  Stopwatch since_gpu_lost_;
  double seconds_to_retry_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_auto_engine(std::unique_ptr<Engine> cpu, GpuOpener open_gpu,
                                         const HandOverPolicy& policy) {
  return std::make_unique<AutoEngine>(std::move(cpu), std::move(open_gpu), policy);
}

}  // namespace vkmr
