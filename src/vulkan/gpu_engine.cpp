#include "vulkan/gpu_engine.hpp"

#include "base/crew.hpp"
#include "vulkan/driver.hpp"
#include "vulkan/loaders.hpp"

namespace vkmr::vulkan {
namespace {

/// One thread reads a pipe at a time, so a second only covers what follows the read.
constexpr unsigned kPipeReaders = 2;

class GpuEngine : public Engine {
 public:
  GpuEngine(const std::shared_ptr<const Instance>& instance, const DeviceInfo& device,
            const Scheme& scheme, const Tuning& tuning)
      : workshop_(new Workshop(instance, device, scheme, tuning)) {}

  RunReport run(Input& input, CompactRange& tree, TreeObserver* observer) override {
    const std::string& name = workshop_->device.info().name;
    return blaming(name, [&] {
      // Bad input or a cancelled run leaves the device as good as it was.
      if (broken_ || workshop_->device.stuck()) throw DeviceError("it has failed before");
      try {
        return RunReport{.device = name, .stages = run_on_device(input, tree, observer)};
      } catch (const DeviceError&) {
        broken_ = true;
        throw;
      } catch (const vk::SystemError&) {
        broken_ = true;
        throw;
      }
    });
  }

 private:
  StageTimes run_on_device(Input& input, CompactRange& tree, TreeObserver* observer) {
    Workshop& workshop = *workshop_;
    const Ring& ring = *workshop.ring;
    if (ring.upload_times) {
      workshop.commands.begin();
      ring.reset_upload_times(workshop.commands, 0, ring.slots);
      workshop.commands.run();
    }

    const Content content = content_of(input.format());
    BatchReader reader(input, ring.layout.batch_size, &workshop.scheme);
    unsigned threads = reader.useful_threads(workshop.sizing.readers);
    if (input.storage() == nullptr && content == Content::lines) {
      threads = std::min(threads, kPipeReaders);
    }

    RingQueue queue(ring.slots);
    Loaders loaders(workshop, input.format(), reader, queue);
    Driver driver(workshop, reader, content, queue, tree, observer);
    StageTimes times;
    Crew crew([&] {
      queue.cancel();
      reader.cancel();
      loaders.cancel();
    });
    loaders.start(crew, threads);
    crew.finish([&] { times = driver.run(); });
    reader.finish();
    times.add(loaders.times());
    return times;
  }

  std::unique_ptr<Workshop, DeleteUnlessStuck> workshop_;
  bool broken_ = false;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(const std::shared_ptr<const Instance>& instance,
                                        const DeviceInfo& device, const Scheme& scheme,
                                        const Tuning& tuning) {
  return blaming(device.name,
                 [&] { return std::make_unique<GpuEngine>(instance, device, scheme, tuning); });
}

}  // namespace vkmr::vulkan
