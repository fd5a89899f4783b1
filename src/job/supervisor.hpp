#pragma once

#include <atomic>
#include <functional>
#include <list>

#include "job/context.hpp"

namespace vkmr {

/// The events of a call from another program, which hears of its progress and may cancel it.
class Supervisor final : public Events {
 public:
  /// It cancels the call by throwing, and its exception is then the call's.
  using OnProgress = std::function<void(const ReadProgress&)>;

  /// Runs `work` on another thread. Meanwhile this thread calls `on_progress`, at once and then
  /// every 50 ms. If that is empty, `work` runs on this thread.
  void run(const OnProgress& on_progress, const std::function<void()>& work);

  void watch(const std::function<ReadProgress()>& progress,
             const std::function<void()>& work) override;
  std::shared_ptr<Engine> in_view(std::shared_ptr<Engine> engine) override;
  [[nodiscard]] bool asks_to_stop() const override { return is_stopped_; }
  [[nodiscard]] bool owns_process() const override { return false; }

 private:
  class EngineInView;

  void stop();
  /// Waits for the next report. There is none once the work has ended.
  std::optional<ReadProgress> next_progress();

  bool is_running_ = false;
  std::atomic<bool> is_stopped_ = false;

  Mutex mutex_;
  Condition ended_;
  bool has_ended_ VKMR_GUARDED_BY(mutex_) = false;
  /// The sources that engines are reading.
  std::list<BatchSource*> sources_ VKMR_GUARDED_BY(mutex_);
  /// If the work has no measure of its own, that of the first source is taken.
  const std::function<ReadProgress()>* measure_ VKMR_GUARDED_BY(mutex_) = nullptr;
  ReadProgress progress_;
};

}  // namespace vkmr
