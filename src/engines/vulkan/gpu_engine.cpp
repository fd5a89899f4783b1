#include "engines/vulkan/gpu_engine.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "base/task_group.hpp"
#include "engines/vulkan/compute/scheduler.hpp"
#include "engines/vulkan/device_resources.hpp"
#include "engines/vulkan/feed/feeder.hpp"

namespace vkmr::vulkan {
namespace {

RunResult run_on_device(DeviceResources& resources, BatchSource& source, CompactRange tree,
                        const RunRequest& request) {
  const Ring& ring = *resources.ring;
  if (ring.upload_times) {
    resources.commands.begin();
    ring.reset_upload_times(resources.commands, 0, ring.slots);
    resources.commands.run();
  }

  RunBatches batches(source, request);
  // One thread copies out of a pipe faster than several do in turn.
  const bool is_only_copied = !source.has_random_access() && source.content() == Content::lines;
  const unsigned threads = is_only_copied ? 1
                                          : request.useful_threads(source, ring.layout.batch_size,
                                                                   resources.sizing.readers);
  const std::size_t batch_size = std::min<std::size_t>(
      ring.layout.batch_size, is_only_copied ? resources.sizing.pipe_batch_size : SIZE_MAX);

  RingQueue queue(ring.slots);
  Feeder feeder(ring, resources.uploader ? &*resources.uploader : nullptr, tree.scheme().hasher(),
                batches, queue);
  Scheduler scheduler(resources.for_computing(), batches, queue, tree, request);
  StageTimes times;
  TaskGroup tasks([&] {
    queue.cancel();
    source.cancel();
    feeder.cancel();
  });
  feeder.start(tasks, threads, batch_size);
  tasks.finish([&] { times = scheduler.run(); });
  times.add(feeder.times());
  return {std::move(tree), batches.reason(), {resources.device.info().name, times}};
}

class GpuEngine : public Engine {
 public:
  GpuEngine(const std::shared_ptr<const Instance>& instance, const DeviceInfo& device,
            const Scheme& scheme, const Tuning& tuning)
      : Engine(scheme), resources_(new DeviceResources(instance, device, scheme, tuning)) {}

 private:
  /// Small runs share the ring, and any other run has it to itself. Waits for that, and throws if
  /// the device has failed.
  class RingUse {
   public:
    RingUse(GpuEngine& engine, bool is_shared) : engine_(engine) {
      const MutexLock lock(engine.mutex_);
      while (engine.users_ > 0 && !(is_shared && engine.is_shared_)) engine.ring_freed_.wait(lock);
      if (engine.failure_) throw DeviceError("it has failed before: {}", *engine.failure_);
      if (engine.users_ == 0 && engine.resources_->device.stuck())
        throw DeviceError("it has failed before");
      engine.is_shared_ = is_shared;
      ++engine.users_;
    }
    RingUse(const RingUse&) = delete;
    RingUse& operator=(const RingUse&) = delete;
    ~RingUse() {
      const MutexLock lock(engine_.mutex_);
      if (--engine_.users_ == 0) engine_.ring_freed_.notify_all();
    }

   private:
    GpuEngine& engine_;
  };

  RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) override {
    std::optional<RunResult> result;
    if (request.runs_beside_others) {
      use_ring(/*is_shared=*/true,
               [&] { result = resources_->small_runs.try_run(source, tree, request); });
    }
    if (!result) {
      use_ring(/*is_shared=*/false,
               [&] { result = run_on_device(*resources_, source, std::move(tree), request); });
    }
    return std::move(result.value());
  }

  void use_ring(bool is_shared, const std::function<void()>& run) {
    const std::string& name = resources_->device.info().name;
    const RingUse use = at_place(name, [&] { return RingUse(*this, is_shared); });
    try {
      with_device_name(name, run);
    } catch (const DeviceError& error) {
      // Bad input or a cancelled run, by contrast, leaves the device as good as it was.
      const MutexLock lock(mutex_);
      if (!failure_) failure_ = error.cause();
      throw;
    }
  }

  std::unique_ptr<DeviceResources, DeleteIfSafe> resources_;
  Mutex mutex_;
  Condition ring_freed_;
  unsigned users_ VKMR_GUARDED_BY(mutex_) = 0;
  bool is_shared_ VKMR_GUARDED_BY(mutex_) = false;
  std::optional<std::string> failure_ VKMR_GUARDED_BY(mutex_);
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(const std::shared_ptr<const Instance>& instance,
                                        const DeviceInfo& device, const Scheme& scheme,
                                        const Tuning& tuning) {
  return with_device_name(
      device.name, [&] { return std::make_unique<GpuEngine>(instance, device, scheme, tuning); });
}

}  // namespace vkmr::vulkan
