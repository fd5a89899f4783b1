#include "dispatch/auto_engine.hpp"

#include <algorithm>
#include <future>

#include "base/error.hpp"
#include "base/stopwatch.hpp"
#include "base/ticker.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

/// If a pipe is being read for less than this share of the time, the hashing holds it up.
constexpr double kStarvedShare = 0.6;
/// If the hashing takes more than this share of the processors, it holds up the pipe's writer.
constexpr double kCrowdingShare = 0.4;
/// A pipe is expected to go on for this many times as long as it has.
constexpr double kPipeOutlook = 2;

/// Cuts the progress through an input into short intervals.
class Sampler {
 public:
  struct Interval {
    double bytes;
    double seconds;
  };

  explicit Sampler(const Input& input) : input_(&input), bytes_(input.bytes_hashed()) {}

  /// What was hashed since the last call.
  Interval next() {
    // A longer interval means that the process was suspended.
    constexpr double kLongest = 0.1;
    const std::uint64_t before = std::exchange(bytes_, input_->bytes_hashed());
    return {static_cast<double>(bytes_ - before),
            std::min(std::exchange(clock_, {}).seconds(), kLongest)};
  }

 private:
  const Input* input_;
  std::uint64_t bytes_;
  Stopwatch clock_;
};

/// How fast the CPU has hashed an input since this object was made.
class Pace {
 public:
  explicit Pace(const Input& input)
      : input_(&input), sampler_(input), reading_(input.reading_seconds()) {}

  [[nodiscard]] double seconds() const { return clock_.seconds(); }
  /// To be asked at short intervals. Those in which the input stalled are left out.
  double measure_bytes_per_second() {
    if (const Sampler::Interval last = sampler_.next(); last.bytes > 0) {
      busy_ = {busy_.bytes + last.bytes, busy_.seconds + last.seconds};
    }
    return busy_.bytes > 0 ? busy_.bytes / busy_.seconds : 0;
  }
  [[nodiscard]] bool limited_by_hashing() const {
    return input_->reading_seconds() - reading_ < kStarvedShare * seconds() ||
           os::cpu_seconds() - cpu_ > kCrowdingShare * os::usable_processors() * seconds();
  }

 private:
  const Input* input_;
  Stopwatch clock_;
  Sampler sampler_;
  Sampler::Interval busy_{};
  double reading_;
  double cpu_ = os::cpu_seconds();
};

/// Follows how many seconds a GPU is ahead of where the CPU would be. Only finished work counts.
class GpuJudge {
 public:
  GpuJudge(const Input& input, double cpu_rate, const HandOverPolicy& policy)
      : sampler_(input), cpu_rate_(cpu_rate), policy_(policy) {}

  /// To be asked at short intervals.
  bool has_fallen_behind() {
    const auto [bytes, seconds] = sampler_.next();
    lead_ = std::min(policy_.longest_lead, lead_ + bytes / cpu_rate_ - seconds);
    seconds_ += seconds;
    // Work ends in lumps. Between two, even a faster GPU can seem to be behind.
    return seconds_ >= policy_.trial_seconds && lead_ < (bytes > 0 ? 0 : -policy_.trial_seconds);
  }

 private:
  Sampler sampler_;
  double cpu_rate_;
  const HandOverPolicy& policy_;
  double seconds_ = 0;
  double lead_ = 0;
};

class AutoEngine : public Engine {
 public:
  AutoEngine(std::unique_ptr<Engine> cpu, GpuOpener open_gpu, const HandOverPolicy& policy)
      : cpu_(std::move(cpu)), open_gpu_(std::move(open_gpu)), policy_(policy) {}

  RunReport run(Input& input, CompactRange& tree, TreeObserver* observer) override {
    if (input.remaining().value_or(UINT64_MAX) < policy_.least_bytes || gpu_ruled_out_) {
      return cpu_->run(input, tree, observer);
    }
    RunReport report = run_on_cpu(input, tree, observer);
    while (resume(input)) {
      go_on_with_gpu(input, tree, observer, report);
      if (resume(input)) run_on_cpu(input, tree, observer);
    }
    if (failure_) report.warnings.push_back(*failure_ + "; the CPU did the work");
    failure_.reset();
    return report;
  }

 private:
  /// Returns whether there is more to do.
  static bool resume(Input& input) {
    const bool was_paused = input.paused();
    input.set_paused(false);
    return was_paused && input.remaining() != 0;
  }

  RunReport run_on_cpu(Input& input, CompactRange& tree, TreeObserver* observer) {
    rate_before_opening_ = 0;
    std::optional<Pace> pace;
    const Ticker watcher(policy_.interval, [&] {
      // The first interval goes on starting threads, which says nothing about their speed.
      if (!pace) {
        pace.emplace(input);
      } else if (!gpu_ruled_out_ && !input.paused()) {
        consider_gpu(input, *pace);
      }
    });
    return cpu_->run(input, tree, observer);
  }

  void consider_gpu(Input& input, Pace& pace) {
    // A driver that opens and compiles slows the CPU down, which must not flatter the GPU.
    cpu_rate_ = std::max(pace.measure_bytes_per_second(), rate_before_opening_);
    if (cpu_rate_ == 0) return;
    // All that is known of a pipe is that one which has run long will probably run longer.
    double seconds_left = pace.limited_by_hashing() ? kPipeOutlook * pace.seconds() : 0;
    if (const auto size = input.size(); size && input.storage() != nullptr) {
      seconds_left = static_cast<double>(*size - input.bytes_read()) / cpu_rate_;
    } else if (seconds_left == 0 && pace.seconds() > policy_.seconds_to_open) {
      pace = Pace(input);
    }

    try {
      if (!gpu_ && !opening_.valid() && seconds_left > policy_.seconds_to_open) {
        rate_before_opening_ = cpu_rate_;
        opening_ = std::async(std::launch::async, open_gpu_);
      }
      if (opening_.valid() &&
          opening_.wait_for(policy_.interval * 0) == std::future_status::ready) {
        gpu_ = opening_.get();
        gpu_ruled_out_ = gpu_ == nullptr;
      }
    } catch (const std::exception& error) {
      rule_out_gpu(error.what());
    }
    if (gpu_ && seconds_left > policy_.seconds_to_hand_over &&
        since_gpu_lost_.seconds() >= seconds_to_retry_) {
      input.set_paused(true);
    }
  }

  /// Leaves the input paused if the CPU has to go on.
  void go_on_with_gpu(Input& input, CompactRange& tree, TreeObserver* observer, RunReport& report) {
    const auto bookmark = input.bookmark();
    const CompactRange tree_before = tree;
    try {
      const RunReport gpu_report = run_while_faster(input, tree, observer);
      if (!report.stages) {
        report.device += " + " + gpu_report.device;
        report.stages.emplace();
      }
      report.stages->add(gpu_report.stages.value_or(StageTimes{}));
      if (input.paused()) {
        since_gpu_lost_ = {};
        seconds_to_retry_ = std::max(2 * seconds_to_retry_, policy_.seconds_to_retry);
      }
    } catch (const DeviceError& error) {
      rule_out_gpu(error.what());
      if (!bookmark) throw;
      input.rewind(*bookmark);
      input.set_paused(true);
      tree = tree_before;
    }
  }

  RunReport run_while_faster(Input& input, CompactRange& tree, TreeObserver* observer) {
    GpuJudge judge(input, cpu_rate_, policy_);
    const Ticker watcher(policy_.interval, [&] {
      if (judge.has_fallen_behind()) input.set_paused(true);
    });
    return gpu_->run(input, tree, observer);
  }

  void rule_out_gpu(const char* failure) {
    gpu_ruled_out_ = true;
    failure_ = failure;
  }

  std::unique_ptr<Engine> cpu_;
  GpuOpener open_gpu_;
  HandOverPolicy policy_;
  std::future<std::unique_ptr<Engine>> opening_;
  std::unique_ptr<Engine> gpu_;
  bool gpu_ruled_out_ = false;
  std::optional<std::string> failure_;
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
