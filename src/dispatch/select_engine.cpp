#include "dispatch/select_engine.hpp"

#include <tuple>

#include "base/error.hpp"
#include "base/text.hpp"
#include "cpu/cpu_engine.hpp"
#include "dispatch/auto_engine.hpp"
#include "dispatch/cross_check.hpp"
#include "dispatch/find_gpu.hpp"
#include "reference/reference_engine.hpp"
#include "sha256/schemes.hpp"

namespace vkmr {
namespace {

using vulkan::DeviceInfo;

constexpr std::string_view kKernelPrefix = "cpu:";
/// Longer numbers are parts of names, as in "RTX 4090".
constexpr std::size_t kMaxIndexDigits = 2;

const sha256::Kernel& select_kernel(std::string_view name) {
  std::vector<std::string_view> names;
  for (const sha256::Kernel* kernel : sha256::supported_kernels()) {
    if (kernel->name == name) return *kernel;
    names.push_back(kernel->name);
  }
  throw DeviceError("this processor has no kernel '{}'; it has {}", printable(name),
                    joined(names, ", "));
}

bool is_better(const DeviceInfo& one, const DeviceInfo& other) {
  return std::tuple(one.obstacle.has_value(), one.type, other.memory) <
         std::tuple(other.obstacle.has_value(), other.type, one.memory);
}

bool matches(const DeviceInfo& device, std::string_view wanted) {
  if (wanted == "vulkan") return true;
  const auto index = parse_unsigned(wanted);
  if (index && wanted.size() <= kMaxIndexDigits) return device.index == *index;
  return lower_case(device.name).find(wanted) != std::string::npos;
}

std::unique_ptr<Engine> open_engine(const EngineChoice& choice, SchemeId scheme) {
  const std::string device = lower_case(choice.device);
  const Tuning& tuning = choice.tuning;
  if (names_vulkan_device(device)) {
    const auto platform = vulkan::Platform::open(choice.notify);
    return platform->make_engine(select_device(platform->devices(), device), sha256::scheme(scheme),
                                 tuning);
  }
  if (device == "reference") return make_reference_engine(scheme);
  if (device == "cpu") return make_cpu_engine(scheme, tuning);
  if (device == "auto") {
    return make_auto_engine(make_cpu_engine(scheme, tuning),
                            [=] { return find_gpu(choice, scheme); });
  }
  return make_cpu_engine(scheme, tuning, &select_kernel(device.substr(kKernelPrefix.size())));
}

}  // namespace

std::unique_ptr<Engine> select_engine(const EngineChoice& choice, SchemeId scheme) {
  const std::string device = lower_case(choice.device);
  auto engine = open_engine(choice, scheme);
  if (!choice.cross_check) return engine;
  // The checker is the fastest engine that cannot be the one that it checks.
  const bool may_be_cpu = !names_vulkan_device(device) && device != "reference";
  auto checker = may_be_cpu ? make_reference_engine(scheme)
                            : make_cpu_engine(scheme, {.threads = choice.tuning.threads});
  return make_cross_checked_engine(std::move(engine), std::move(checker));
}

bool names_vulkan_device(std::string_view device) {
  const std::string name = lower_case(device);
  return name != "auto" && name != "cpu" && name != "reference" && !name.starts_with(kKernelPrefix);
}

const DeviceInfo& select_device(std::span<const DeviceInfo> devices, std::string_view wanted) {
  if (devices.empty()) throw DeviceError("Vulkan has no device");
  const DeviceInfo* best = nullptr;
  for (const DeviceInfo& device : devices) {
    if (!matches(device, lower_case(wanted))) continue;
    if (best == nullptr || is_better(device, *best)) best = &device;
  }
  if (best == nullptr) {
    throw DeviceError("no device matches '{}'; `vkmr devices` lists them", printable(wanted));
  }
  return *best;
}

}  // namespace vkmr
