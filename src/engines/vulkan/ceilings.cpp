#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "base/stopwatch.hpp"
#include "engines/vulkan/api/pipelines.hpp"
#include "engines/vulkan/api/shader_layout.hpp"
#include "engines/vulkan/platform.hpp"

namespace vkmr::vulkan {
namespace {

/// Long enough to hide the cost of a submit, and short enough for any watchdog.
constexpr double kTrialSeconds = 0.02;
constexpr int kTrials = 3;
constexpr std::uint32_t kLeastTurns = 4;
constexpr std::uint32_t kMaxGroups = 65535;

struct CeilingResources {
  CeilingResources(const std::shared_ptr<const Instance>& instance, const DeviceInfo& info,
                   const Scheme& scheme)
      : device(instance, info),
        pipelines(device, scheme, std::array{Shader::ceiling}, info.hash_form),
        size(std::min<std::uint64_t>(device.has_unified_memory() ? 32 * kMiB : 128 * kMiB,
                                     info.memory / 8)),
        source(device, size, Memory::uploaded),
        target(device, kKiB, Memory::device),
        bindings(device, pipelines, source, source, target, target),
        compute(device, device.compute_queue()) {}

  Device device;
  Pipelines pipelines;
  std::uint64_t size;
  Buffer source;
  Buffer target;
  Bindings bindings;
  Commands compute;
  std::optional<Buffer> staging;
  std::optional<Commands> upload;
};

/// The best rate at which the device does units of work. `record` is given a scale for the amount
/// of work, and returns how many units it has recorded.
double best_rate(Commands& commands, const std::function<double(std::uint32_t)>& record) {
  const auto trial = [&](std::uint32_t amount) {
    commands.begin();
    const double work = record(amount);
    const Stopwatch clock;
    commands.run();
    return std::pair(work, clock.seconds());
  };
  trial(1);  // Software drivers compile the shader during this first run.
  std::uint32_t amount = 1;
  while (trial(amount).second < kTrialSeconds / 2 && amount < 1U << 24) amount *= 2;
  double best = 0;
  for (int i = 0; i < kTrials; ++i) {
    const auto [work, seconds] = trial(amount);
    best = std::max(best, work / seconds);
  }
  return best;
}

double copy_rate(Commands& commands, const Buffer& from, const Buffer& to) {
  return best_rate(commands, [&](std::uint32_t copies) {
    const vk::BufferCopy whole{.size = to.size()};
    const vk::MemoryBarrier in_turn{.srcAccessMask = vk::AccessFlagBits::eTransferWrite,
                                    .dstAccessMask = vk::AccessFlagBits::eTransferWrite};
    for (std::uint32_t i = 0; i < copies; ++i) {
      commands.buffer().pipelineBarrier(vk::PipelineStageFlagBits::eTransfer,
                                        vk::PipelineStageFlagBits::eTransfer, {}, in_turn, {}, {});
      commands.copy(from, to, {&whole, 1});
    }
    return static_cast<double>(copies * to.size());
  });
}

double read_rate(CeilingResources& resources) {
  constexpr std::uint32_t kTurns = 16;
  constexpr std::uint32_t kGroupBytes = kTurns * shader::kGroupSize * 16;
  const auto groups = static_cast<std::uint32_t>(resources.size / kGroupBytes);
  return best_rate(resources.compute, [&](std::uint32_t passes) {
    for (std::uint32_t i = 0; i < passes; ++i) {
      resources.compute.barrier();
      resources.pipelines.dispatch(resources.compute, Shader::ceiling, resources.bindings.set(),
                                   shader::CeilingParameters{.reads = kTurns}, groups);
    }
    return static_cast<double>(passes) * groups * kGroupBytes;
  });
}

double hash_rate(CeilingResources& resources, std::uint32_t shader::CeilingParameters::*kind) {
  return best_rate(resources.compute, [&](std::uint32_t amount) {
    const std::uint32_t groups = std::min(amount, kMaxGroups);
    shader::CeilingParameters work{};
    work.*kind = kLeastTurns * (amount / groups);
    resources.compute.barrier();
    resources.pipelines.dispatch(resources.compute, Shader::ceiling, resources.bindings.set(), work,
                                 groups);
    return static_cast<double>(groups) * shader::kGroupSize * work.*kind;
  });
}

}  // namespace

Ceilings Platform::measure_ceilings(const DeviceInfo& device, const Scheme& scheme) const {
  return with_device_name(device.name, [&] {
    const std::unique_ptr<CeilingResources, DeleteIfSafe> resources(
        new CeilingResources(instance_, device, scheme));
    Ceilings ceilings;
    if (!resources->device.has_unified_memory()) {
      ceilings.upload_bytes_per_second =
          copy_rate(resources->upload.emplace(resources->device, resources->device.upload_queue()),
                    resources->staging.emplace(resources->device, resources->size, Memory::host),
                    resources->source);
    }
    ceilings.scan_bytes_per_second = read_rate(*resources);
    ceilings.compressions_per_second =
        hash_rate(*resources, &shader::CeilingParameters::compressions);
    ceilings.nodes_per_second = hash_rate(*resources, &shader::CeilingParameters::nodes);
    return ceilings;
  });
}

}  // namespace vkmr::vulkan
