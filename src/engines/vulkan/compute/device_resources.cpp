#include "engines/vulkan/compute/device_resources.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "engines/vulkan/api/shader_layout.hpp"
#include "engines/vulkan/compute/step.hpp"
#include "engines/vulkan/feed/ring.hpp"
#include "os/process.hpp"

namespace vkmr::vulkan {
namespace {

constexpr std::size_t kDefaultBatchSize = 2 * kMiB;
/// A batch of this size stays in the reading core's cache.
constexpr std::size_t kPipeBatchSize = 256 * kKiB;
constexpr std::uint64_t kDefaultSliceWidth = 1 << 20;
/// A submit holds at most two slices, and must stay far below a watchdog's half second.
constexpr std::uint64_t kWeakSliceWidth = 1 << 17;
constexpr std::size_t kMaxWeakBatchSize = 4 * kMiB;

/// This many readers fill PCIe 5. More would only compete with the uploading threads.
constexpr unsigned kMaxStagedReaders = 13;
constexpr unsigned kMaxUnifiedReaders = 8;

constexpr std::size_t kLeastShrunkBatch = 4 * kKiB;
constexpr std::uint32_t kLeastShrunkSlice = 256;

/// Wider folds gain nothing, and some drivers report more lanes than they run.
constexpr std::uint32_t kMaxCluster = 16;

bool is_weak(const Device& device) {
  return device.info().type == DeviceType::software || device.info().is_small;
}

}  // namespace

Sizing::Sizing(const Device& device, const Tuning& tuning, Reduction reduction)
    : batch_size(
          tuning.batch_size.value_or(is_weak(device) ? kDefaultBatchSize / 4 : kDefaultBatchSize)),
      pipe_batch_size(tuning.batch_size.value_or(kPipeBatchSize)) {
  if (is_weak(device)) batch_size = std::min(batch_size, kMaxWeakBatchSize);
  // No single buffer takes more than a quarter of the device's memory.
  const std::uint64_t room = std::min(device.largest_buffer(), device.info().memory / 4);

  const bool unified = device.has_unified_memory();
  readers = tuning.threads.value_or(
      std::min(os::usable_processors(), unified ? kMaxUnifiedReaders : kMaxStagedReaders));
  while (2 * std::uint64_t{SlotLayout(batch_size).size} > room && batch_size > kLeastShrunkBatch) {
    batch_size /= 2;
  }
  // A slot for each reader, and more for the batches that are being uploaded, counted and hashed.
  slots = static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(room / SlotLayout(batch_size).size, 1,
                                readers + (unified ? 8 : 4 * shader::kMaxScanBatches)));
  readers = std::min(readers, slots);
  staging_buffers = readers + readers / 2 + 3;

  // The widest dispatch has an invocation for every two leaves.
  const std::uint64_t dispatchable =
      std::uint64_t{device.properties().limits.maxComputeWorkGroupCount[0]} * 2 *
      shader::kGroupSize;
  std::uint64_t width =
      tuning.slice_leaves.value_or(is_weak(device) ? kWeakSliceWidth : kDefaultSliceWidth);
  while ((slice_positions(reduction, width) * sizeof(Digest) > room || width > dispatchable) &&
         width > kLeastShrunkSlice) {
    width /= 2;
  }
  slice_width = static_cast<std::uint32_t>(width);
}

std::uint32_t Sizing::small_slice_width() const {
  // A step with twelve small slices then takes less time than a step with two whole slices.
  return std::max(slice_width / 16, std::min(slice_width, kLeastShrunkSlice));
}

bool Sizing::shrink() {
  const bool can_shrink = batch_size > kLeastShrunkBatch || slice_width > kLeastShrunkSlice;
  if (batch_size > kLeastShrunkBatch) batch_size /= 2;
  if (slice_width > kLeastShrunkSlice) slice_width /= 2;
  return can_shrink;
}

ReductionShape choose_reduction(const DeviceInfo& device, const Tuning& tuning) {
  if (tuning.reduction == Reduction::subgroup && !device.has_shuffles) {
    throw with_hint(DeviceError("it has no subgroup shuffles"), "use --reduction plain");
  }
  // Vulkan does not tell how many lanes a device has in all, so that is guessed from its type.
  return {.kind = tuning.reduction.value_or(device.has_shuffles ? Reduction::subgroup
                                                                : Reduction::plain),
          .cluster = std::min(device.min_subgroup_size, kMaxCluster),
          .narrow_level = device.type == DeviceType::discrete ? 1U << 15 : 1U << 11};
}

DeviceResources::DeviceResources(std::shared_ptr<const Instance> instance, const DeviceInfo& info,
                                 const Scheme& scheme, const Tuning& tuning)
    : device(std::move(instance), info),
      word_order(scheme.shader_word_order),
      reduction(choose_reduction(info, tuning)),
      sizing(device, tuning, reduction.kind),
      pipelines(device, scheme,
                std::array{Shader::count, Shader::sum, Shader::place, Shader::map,
                           reduce_shader(reduction.kind)},
                tuning.hash_form.value_or(info.hash_form)),
      commands(device, device.compute_queue()) {
  const QueueFamily family = device.compute_queue().family();
  if (tuning.times_stages && family.timestamp_bits > 0) {
    step_times.emplace(device, family, Step::kTimestamps);
  }
  while (true) {
    try {
      allocate(tuning.times_stages);
      return;
    } catch (const AllocationRefused&) {
      if (!slices.empty()) return;
      if (!sizing.shrink()) throw;
    }
  }
}

void DeviceResources::allocate(bool times_stages) {
  uploader.reset();
  ring.emplace(device, sizing.batch_size, sizing.slots, times_stages);
  if (!device.has_unified_memory()) uploader.emplace(device, *ring, sizing.staging_buffers);
  while (slices.size() < 2) {
    slices.emplace_back(device, pipelines, *ring, reduction, sizing.slice_width, word_order);
  }
}

}  // namespace vkmr::vulkan
