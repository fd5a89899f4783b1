#include "job/supervisor.hpp"

#include <chrono>
#include <utility>

#include "base/task_group.hpp"

namespace vkmr {

class Supervisor::EngineInView final : public Engine {
 public:
  EngineInView(std::shared_ptr<Engine> engine, Supervisor& supervisor)
      : Engine(engine->scheme()), engine_(std::move(engine)), supervisor_(supervisor) {}

 private:
  RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) override {
    MutexLock lock(supervisor_.mutex_);
    if (supervisor_.is_stopped_) throw Cancelled();
    const auto entry = supervisor_.sources_.insert(supervisor_.sources_.end(), &source);
    lock.unlock();
    const ScopeExit forget([&] {
      const MutexLock again(supervisor_.mutex_);
      supervisor_.sources_.erase(entry);
    });
    return engine_->run(source, tree, request);
  }

  [[nodiscard]] Digest fold(const CompactRange& tree) const override { return engine_->root(tree); }

  std::shared_ptr<Engine> engine_;
  Supervisor& supervisor_;
};

void Supervisor::run(const OnProgress& on_progress, const std::function<void()>& work) {
  if (!on_progress) return work();
  on_progress(progress_ = {});
  is_running_ = true;
  const ScopeExit reset([this] {
    const MutexLock lock(mutex_);
    is_running_ = is_stopped_ = has_ended_ = false;
  });
  TaskGroup tasks([this] { stop(); });
  tasks.start([&] {
    const ScopeExit end([this] {
      const MutexLock lock(mutex_);
      has_ended_ = true;
      ended_.notify_one();
    });
    work();
  });
  tasks.finish([&] {
    while (const std::optional<ReadProgress> progress = next_progress()) on_progress(*progress);
  });
}

std::optional<ReadProgress> Supervisor::next_progress() {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
  const MutexLock lock(mutex_);
  while (!has_ended_ && ended_.wait_until(lock, deadline)) {
  }
  if (has_ended_) return std::nullopt;
  const ReadProgress now = measure_ != nullptr ? (*measure_)()
                           : sources_.empty()  ? progress_
                                               : sources_.front()->progress();
  // A later step may count from 0 again.
  if (now.done >= progress_.done) progress_ = now;
  return progress_;
}

void Supervisor::stop() {
  const MutexLock lock(mutex_);
  is_stopped_ = true;
  for (BatchSource* source : sources_) source->cancel();
}

void Supervisor::watch(const std::function<ReadProgress()>& progress,
                       const std::function<void()>& work) {
  const auto measure_by = [this](const std::function<ReadProgress()>* measure) {
    const MutexLock lock(mutex_);
    measure_ = measure;
  };
  measure_by(&progress);
  const ScopeExit forget([&] { measure_by(nullptr); });
  work();
}

std::shared_ptr<Engine> Supervisor::in_view(std::shared_ptr<Engine> engine) {
  if (!is_running_) return engine;
  return std::make_shared<EngineInView>(std::move(engine), *this);
}

}  // namespace vkmr
