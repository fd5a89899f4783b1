#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/task_group.hpp"
#include "engines/vulkan/compute/scheduler.hpp"
#include "engines/vulkan/feed/uploader.hpp"
#include "engines/vulkan/platform.hpp"
#include "engines/vulkan/small_runs.hpp"
#include "input/line_source.hpp"

namespace vkmr::vulkan {
namespace {

Readers readers_for(const DeviceResources& resources, const BatchSource& source,
                    const RunRequest& request) {
  const Sizing& sizing = resources.sizing;
  const std::size_t slot_size = resources.ring->layout.batch_size;
  const unsigned threads = request.useful_threads(source, slot_size, sizing.readers);
  if (source.has_random_access()) return {threads, slot_size};
  // One thread reads while the other copies. Lines that must be decoded keep more threads busy.
  if (source.content() == Content::lines)
    return {std::min(threads, 2U), std::min(slot_size, sizing.pipe_batch_size),
            /*take_turns=*/true};
  return {threads, slot_size};
}

RunResult run_on_device(DeviceResources& resources, BatchSource& source, CompactRange tree,
                        const RunRequest& request) {
  const Ring& ring = *resources.ring;
  if (ring.upload_times) {
    resources.commands.begin();
    ring.reset_upload_times(resources.commands, 0, ring.slots);
    resources.commands.run();
  }

  RunBatches batches(source, request);
  RingQueue queue(ring.slots);
  Uploader* const uploader = resources.uploader ? &*resources.uploader : nullptr;
  const ScopeExit reset_staging([&] {
    if (uploader != nullptr) uploader->reset();
  });
  Feeder feeder{ring, uploader, tree.scheme().hasher(), batches, queue};
  StageTimes times;
  TaskGroup tasks([&] {
    queue.cancel();
    source.cancel();
    if (uploader != nullptr) uploader->cancel();
  });
  feeder.start(tasks, readers_for(resources, source, request));
  tasks.finish([&] { times = Scheduler(resources, batches, queue, tree).run(); });
  for (const StageTimes& uploads : feeder.upload_times) times.add(uploads);
  return {std::move(tree), batches.reason(), {resources.device.info().name, times}};
}

class GpuEngine : public Engine {
 public:
  GpuEngine(const std::shared_ptr<const Instance>& instance, const DeviceInfo& device,
            const Scheme& scheme, const Tuning& tuning)
      : Engine(scheme), resources_(new Resources(instance, device, scheme, tuning)) {}

 private:
  struct Resources : DeviceResources {
    using DeviceResources::DeviceResources;
    SmallRuns small_runs{*this};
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

  /// Small runs share the ring, and any other run has it alone. Throws if the device has failed.
  void wait_for_ring(bool is_shared) {
    const MutexLock lock(mutex_);
    while (users_ > 0 && !(is_shared && is_shared_)) ring_freed_.wait(lock);
    if (failure_) throw DeviceError("it has failed before: {}", *failure_);
    if (users_ == 0 && resources_->device.stuck()) throw DeviceError("it has failed before");
    is_shared_ = is_shared;
    ++users_;
  }

  void use_ring(bool is_shared, const std::function<void()>& run) {
    const std::string& name = resources_->device.info().name;
    at_place(name, [&] { wait_for_ring(is_shared); });
    const ScopeExit free_ring([this] {
      const MutexLock lock(mutex_);
      if (--users_ == 0) ring_freed_.notify_all();
    });
    try {
      with_device_name(name, run);
    } catch (const DeviceError& error) {
      // Only a DeviceError is remembered. Bad input or a cancelled run leaves the device usable.
      const MutexLock lock(mutex_);
      if (!failure_) failure_ = error.cause();
      throw;
    }
  }

  std::unique_ptr<Resources, DeleteIfSafe> resources_;
  Mutex mutex_;
  Condition ring_freed_;
  unsigned users_ VKMR_GUARDED_BY(mutex_) = 0;
  bool is_shared_ VKMR_GUARDED_BY(mutex_) = false;
  std::optional<std::string> failure_ VKMR_GUARDED_BY(mutex_);
};

/// Whether the engine builds the same tree for a small input as the CPU's kernels, which have
/// passed their own known answers. The input has lines of every length up to three blocks, CRLF,
/// blank lines and a pair of equal records, and goes through both kinds of reduction pass.
bool passes_self_test(Engine& engine) {
  const Scheme& scheme = engine.scheme();
  // This many records need both a pass that spreads and a pass with the widest fold.
  constexpr std::uint32_t kRecords = 256;
  constexpr std::uint32_t kLengths = 191;

  std::vector<std::uint8_t> text(kRecordMargin);
  std::vector<Extent> records;
  for (std::uint32_t i = 0; i < kRecords; ++i) {
    const std::uint32_t seed = i == 1 ? 0 : i;
    const auto begin = static_cast<std::uint32_t>(text.size());
    for (std::uint32_t at = 0; at <= seed % kLengths; ++at) {
      text.push_back(static_cast<std::uint8_t>(' ' + (seed * 31 + at * 7) % 221));
    }
    records.push_back({begin, static_cast<std::uint32_t>(text.size())});
    const std::string_view line_end = i % 7 == 3 ? "\r\n" : i % 11 == 5 ? "\n\r\n\n" : "\n";
    text.insert(text.end(), line_end.begin(), line_end.end());
  }
  const std::size_t size = text.size() - kRecordMargin;
  text.resize(text.size() + kRecordMargin);

  std::vector<Digest> leaves(records.size());
  scheme.hasher().hash_leaves(text.data(), records, leaves.data());
  CompactRange expected(scheme);
  expected.append_all(0, leaves);

  LineSource source(ByteInput(memory_storage(Bytes(text).subspan(kRecordMargin, size))), {});
  return engine.run(source, CompactRange(scheme)).tree == expected;
}

}  // namespace

std::unique_ptr<Engine> Platform::make_engine(const DeviceInfo& device, const Scheme& scheme,
                                              const Tuning& tuning) const {
  auto engine = with_device_name(
      device.name, [&] { return std::make_unique<GpuEngine>(instance_, device, scheme, tuning); });
  if (!passes_self_test(*engine)) {
    const bool has_shuffled = device.has_shuffles && tuning.reduction != Reduction::plain;
    throw with_hint(DeviceError("{}: it gave a wrong root for known input", printable(device.name)),
                    has_shuffled ? "--reduction plain may avoid that" : "");
  }
  // A program may free the engine in a handler that exit() runs after those of the driver.
  os::watch_for_exit();
  return engine;
}

}  // namespace vkmr::vulkan
