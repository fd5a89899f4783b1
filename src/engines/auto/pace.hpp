#pragma once

#include <algorithm>
#include <utility>

#include "base/stopwatch.hpp"
#include "engines/auto/auto_engine.hpp"
#include "input/batch_source.hpp"
#include "os/process.hpp"

namespace vkmr {

/// If a pipe is being read for less than this share of the time, the hashing holds it up.
inline constexpr double kStarvedShare = 0.6;
/// If the hashing takes more than this share of the processors, it holds up the pipe's writer.
inline constexpr double kCrowdingShare = 0.4;

/// Cuts the progress through an input into short intervals.
class ProgressSampler {
 public:
  struct Interval {
    double bytes;
    double seconds;
  };

  explicit ProgressSampler(const BatchSource& source)
      : source_(&source), bytes_(source.finished_bytes()) {}

  /// What was hashed since the last call.
  Interval next() {
    // A longer interval means that the process was suspended.
    constexpr double kLongest = 0.1;
    const std::uint64_t before = std::exchange(bytes_, source_->finished_bytes());
    return {static_cast<double>(bytes_ - before),
            std::min(std::exchange(clock_, {}).seconds(), kLongest)};
  }

 private:
  const BatchSource* source_;
  std::uint64_t bytes_;
  Stopwatch clock_;
};

/// How fast the CPU has hashed an input since this object was made.
class CpuPace {
 public:
  explicit CpuPace(const BatchSource& source)
      : source_(&source), sampler_(source), reading_(source.claiming_seconds()) {}

  [[nodiscard]] double seconds() const { return clock_.seconds(); }
  /// Call this at short intervals. Intervals in which the input stalled are left out.
  double measure_bytes_per_second() {
    if (const ProgressSampler::Interval last = sampler_.next(); last.bytes > 0) {
      busy_ = {busy_.bytes + last.bytes, busy_.seconds + last.seconds};
    }
    return busy_.bytes > 0 ? busy_.bytes / busy_.seconds : 0;
  }
  [[nodiscard]] bool limited_by_hashing() const {
    return source_->claiming_seconds() - reading_ < kStarvedShare * seconds() ||
           os::cpu_seconds() - cpu_ > kCrowdingShare * os::usable_processors() * seconds();
  }

 private:
  const BatchSource* source_;
  Stopwatch clock_;
  ProgressSampler sampler_;
  ProgressSampler::Interval busy_{};
  double reading_;
  double cpu_ = os::cpu_seconds();
};

/// Follows how many seconds a GPU is ahead of where the CPU would be. Only finished work counts.
class GpuJudge {
 public:
  GpuJudge(const BatchSource& source, double cpu_rate, const HandOverPolicy& policy)
      : sampler_(source), cpu_rate_(cpu_rate), policy_(policy) {}

  /// Call this at short intervals.
  bool has_fallen_behind() {
    const auto [bytes, seconds] = sampler_.next();
    lead_ = std::min(policy_.longest_lead, lead_ + bytes / cpu_rate_ - seconds);
    seconds_ += seconds;
    // A GPU finishes several batches at once. While none finishes, even a fast one seems behind.
    return seconds_ >= policy_.trial_seconds && lead_ < (bytes > 0 ? 0 : -policy_.trial_seconds);
  }

 private:
  ProgressSampler sampler_;
  double cpu_rate_;
  const HandOverPolicy& policy_;
  double seconds_ = 0;
  double lead_ = 0;
};

}  // namespace vkmr
