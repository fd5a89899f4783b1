#include "engines/vulkan/gpu_engine.hpp"

#include <algorithm>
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
    const MutexLock lock(mutex_);
    DeviceResources& resources = *resources_;
    const std::string& name = resources.device.info().name;
    try {
      return with_device_name(name, [&, has_failed = has_failed_] {
        if (has_failed || resources.device.stuck()) throw DeviceError("it has failed before");
        return run_on_device(resources, source, std::move(tree), request);
      });
    } catch (const DeviceError&) {
      // Bad input or a cancelled run, by contrast, leaves the device as good as it was.
      has_failed_ = true;
      throw;
    }
  }

  Mutex mutex_;
  std::unique_ptr<DeviceResources, DeleteIfSafe> resources_ VKMR_GUARDED_BY(mutex_);
  bool has_failed_ VKMR_GUARDED_BY(mutex_) = false;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(const std::shared_ptr<const Instance>& instance,
                                        const DeviceInfo& device, const Scheme& scheme,
                                        const Tuning& tuning) {
  return with_device_name(
      device.name, [&] { return std::make_unique<GpuEngine>(instance, device, scheme, tuning); });
}

}  // namespace vkmr::vulkan
