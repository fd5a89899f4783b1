#include "engines/vulkan/platform.hpp"

#include <tuple>
#include <utility>

#include "engines/vulkan/api/instance.hpp"

namespace vkmr::vulkan {
namespace {

/// Longer numbers are parts of names, as in "RTX 4090".
constexpr std::size_t kMaxIndexDigits = 2;

bool is_better(const DeviceInfo& one, const DeviceInfo& other) {
  return std::tuple(one.obstacle.has_value(), one.type, other.memory) <
         std::tuple(other.obstacle.has_value(), other.type, one.memory);
}

bool matches(const DeviceInfo& device, std::string_view wanted) {
  if (wanted == "vulkan") return true;
  if (wanted == "gpu") return device.type != DeviceType::software;
  const auto index = parse_unsigned(wanted);
  if (index && wanted.size() <= kMaxIndexDigits) return device.index == *index;
  return lower_case(device.name).find(wanted) != std::string::npos;
}

}  // namespace

const DeviceInfo& select_device(std::span<const DeviceInfo> devices, std::string_view wanted) {
  if (devices.empty()) throw DeviceError("Vulkan has no device");
  const DeviceInfo* best = nullptr;
  for (const DeviceInfo& device : devices) {
    if (!matches(device, lower_case(wanted))) continue;
    if (best == nullptr || is_better(device, *best)) best = &device;
  }
  if (best != nullptr) return *best;
  throw with_hint(lower_case(wanted) == "gpu"
                      ? DeviceError("Vulkan has no GPU, only software devices")
                      : DeviceError("no device matches '{}'", printable(wanted)),
                  "`vkmr devices` lists them");
}

std::unique_ptr<Platform> Platform::open(Notify notify) {
  return with_device_name("Vulkan", [&] { return std::make_unique<Platform>(std::move(notify)); });
}

Platform::Platform(Notify notify) : instance_(std::make_shared<Instance>(std::move(notify))) {}

const std::vector<DeviceInfo>& Platform::devices() const { return instance_->devices(); }

}  // namespace vkmr::vulkan
