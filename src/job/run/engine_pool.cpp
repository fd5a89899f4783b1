#include "job/run/engine_pool.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/text.hpp"
#include "engines/auto/auto_engine.hpp"
#include "engines/auto/gpu_opening.hpp"
#include "engines/cpu/cpu_engine.hpp"
#include "engines/cross_check/cross_check.hpp"
#include "engines/reference/reference_engine.hpp"
#include "engines/vulkan/platform.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

constexpr std::string_view kKernelPrefix = "cpu:";

std::unique_ptr<Engine> open_engine(const EngineChoice& choice, const Scheme& scheme) {
  const std::string device = lower_case(choice.device);
  const Tuning& tuning = choice.tuning;
  if (names_vulkan_device(device)) {
    const auto platform = vulkan::Platform::open(choice.notify);
    return platform->make_engine(vulkan::select_device(platform->devices(), device), scheme,
                                 tuning);
  }
  if (device == "reference") return make_reference_engine(scheme, tuning.threads);
  if (device == "cpu") return make_cpu_engine(scheme, tuning);
  if (device == "auto") {
    return make_auto_engine(
        make_cpu_engine(scheme, tuning), [&scheme, choice](const std::atomic<bool>& abandoned) {
          return find_gpu(scheme, choice.tuning, choice.tries_drivers_in_child, abandoned);
        });
  }
  return make_cpu_engine(scheme, tuning, device.substr(kKernelPrefix.size()));
}

}  // namespace

std::unique_ptr<Engine> select_engine(const EngineChoice& choice, const Scheme& scheme) {
  const std::string device = lower_case(choice.device);
  if (!choice.cross_check) return open_engine(choice, scheme);
  // The checker is the fastest engine that cannot be the one that it checks.
  const bool may_be_cpu = !names_vulkan_device(device) && device != "reference";
  auto checker = may_be_cpu ? make_reference_engine(scheme, choice.tuning.threads)
                            : make_cpu_engine(scheme, {.threads = choice.tuning.threads});
  return make_cross_checked_engine([choice, &scheme] { return open_engine(choice, scheme); },
                                   std::move(checker));
}

void EnginePool::build_trees(const ManyTrees& trees) {
  const bool opens_a_device = names_vulkan_device(choice_.device);
  unsigned at_once = 1;
  // Counting the processors takes longer than hashing a short input.
  if (trees.count > 1) {
    const unsigned wanted = choice_.tuning.threads.value_or(
        opens_a_device ? vulkan::kTreesAtOnce : os::usable_processors());
    // A cross-check starts a thread for the second engine.
    const unsigned threads_per_tree = choice_.cross_check ? 2 : 1;
    at_once = std::max(os::affordable_threads(wanted * threads_per_tree) / threads_per_tree, 1U);
  }
  const auto open = [this](const Scheme& scheme) { return engine_for(scheme); };
  vkmr::build_trees(trees, {open, at_once, opens_a_device});
}

bool names_vulkan_device(std::string_view device) {
  const std::string name = lower_case(device);
  return name != "auto" && name != "cpu" && name != "reference" && !name.starts_with(kKernelPrefix);
}

}  // namespace vkmr
