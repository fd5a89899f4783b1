#include "engines/vulkan/platform.hpp"

#include <array>
#include <tuple>
#include <utility>

#include "engines/vulkan/ceilings.hpp"
#include "engines/vulkan/gpu_engine.hpp"
#include "engines/vulkan/self_test.hpp"
#include "os/threads.hpp"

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

class LoadedPlatform : public Platform {
 public:
  explicit LoadedPlatform(Notify notify)
      : instance_(std::make_shared<Instance>(std::move(notify))) {}

  [[nodiscard]] const std::vector<DeviceInfo>& devices() const override {
    return instance_->devices();
  }

  [[nodiscard]] std::unique_ptr<Engine> make_engine(const DeviceInfo& device, const Scheme& scheme,
                                                    const Tuning& tuning) const override {
    auto engine = make_gpu_engine(instance_, device, scheme, tuning);
    if (passes_self_test(*engine)) {
      // A program may free the engine in a handler that exit() runs after those of the driver.
      os::watch_for_exit();
      return engine;
    }
    const bool has_shuffled = device.has_shuffles && tuning.reduction != Reduction::plain;
    throw with_hint(DeviceError("{}: it gave a wrong root for known input", printable(device.name)),
                    has_shuffled ? "--reduction plain may avoid that" : "");
  }

  [[nodiscard]] Ceilings measure_ceilings(const DeviceInfo& device,
                                          const Scheme& scheme) const override {
    return vulkan::measure_ceilings(instance_, device, scheme);
  }

 private:
  std::shared_ptr<const Instance> instance_;
};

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
  return with_device_name("Vulkan",
                          [&] { return std::make_unique<LoadedPlatform>(std::move(notify)); });
}

}  // namespace vkmr::vulkan
