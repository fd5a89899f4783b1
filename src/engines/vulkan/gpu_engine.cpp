#include "engines/vulkan/gpu_engine.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <shared_mutex>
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
  RunResult build(BatchSource& source, CompactRange tree, const RunRequest& request) override {
    try {
      return with_device_name(resources_->device.info().name, [&] {
        if (request.keeps_to_one_thread) {
          const std::shared_lock sharing(ring_);
          refuse_after_failure();
          if (auto result = resources_->small_runs.try_run(source, tree, request))
            return std::move(*result);
        }
        const std::unique_lock alone(ring_);
        refuse_after_failure();
        return run_on_device(*resources_, source, std::move(tree), request);
      });
    } catch (const DeviceError& error) {
      // Bad input or a cancelled run, by contrast, leaves the device as good as it was.
      const MutexLock lock(mutex_);
      if (!failure_) failure_ = error.what() + error.places().size();
      throw;
    }
  }

  void refuse_after_failure() {
    const MutexLock lock(mutex_);
    if (failure_) throw DeviceError("it has failed before: {}", *failure_);
    if (resources_->device.stuck()) throw DeviceError("it has failed before");
  }

  std::unique_ptr<DeviceResources, DeleteIfSafe> resources_;
  /// Small runs share the ring. Any other has it to itself.
  std::shared_mutex ring_;
  Mutex mutex_;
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
