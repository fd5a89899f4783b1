#include "hash/sha256/kernel.hpp"

#include <algorithm>
#include <limits>

#include "base/stopwatch.hpp"
#include "os/machine.hpp"

namespace vkmr::sha256 {
namespace {

/// The best of several short trials: the first ones pay for cold caches and sleeping vector units.
double seconds_for_pairs(const Kernel& kernel) {
  constexpr int kTrials = 10;
  std::array<Digest, 64> nodes{};
  double best = std::numeric_limits<double>::max();
  for (int trial = 0; trial < kTrials; ++trial) {
    const Stopwatch stopwatch;
    kernel.functions(Construction::doubled).pairs(nodes.data(), nodes.size() / 2, nodes.data());
    best = std::min(best, stopwatch.seconds());
  }
  return best;
}

const Kernel& choose_batch_kernel() {
  const Kernel& widest = **std::max_element(
      supported_kernels().begin(), supported_kernels().end(),
      [](const Kernel* left, const Kernel* right) { return left->lanes < right->lanes; });
  const Kernel& narrow = fastest_stream_kernel();
  if (&narrow == &kPortable) return widest;
  // SHA instructions beat 8 lanes. Against 16, the winner depends on the processor.
  if (widest.lanes < 16) return narrow;
  return seconds_for_pairs(widest) < seconds_for_pairs(narrow) ? widest : narrow;
}

}  // namespace

const std::vector<const Kernel*>& supported_kernels() {
  static const std::vector<const Kernel*> supported = [] {
    std::vector kernels{&kPortable};
    [[maybe_unused]] const os::CpuFeatures features = os::cpu_features();
#if defined(VKMR_X86_KERNELS)
    if (features.avx2) kernels.push_back(&kAvx2);
    if (features.avx512) kernels.push_back(&kAvx512);
    if (features.sha_ni) kernels.push_back(&kShaNi);
#elif defined(VKMR_ARM_KERNELS)
    if (features.arm_sha2) kernels.push_back(&kArmV8);
#endif
    return kernels;
  }();
  return supported;
}

const Kernel& fastest_batch_kernel() {
  static const Kernel& fastest = choose_batch_kernel();
  return fastest;
}

const Kernel& fastest_stream_kernel() {
  return **std::find_if(supported_kernels().rbegin(), supported_kernels().rend(),
                        [](const Kernel* kernel) { return kernel->stream != nullptr; });
}

}  // namespace vkmr::sha256
