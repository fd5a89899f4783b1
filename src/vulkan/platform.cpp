#include "vulkan/platform.hpp"

#include <array>

#include "vulkan/ceilings.hpp"
#include "vulkan/gpu_engine.hpp"
#include "vulkan/self_test.hpp"

namespace vkmr::vulkan {
namespace {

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
    if (!passes_self_test(*engine, scheme)) {
      const bool used_shuffles = device.has_shuffles && tuning.reduction != Reduction::plain;
      throw DeviceError("{}: it gave a wrong root for known input{}", printable(device.name),
                        used_shuffles ? " (--reduction plain may avoid that)" : "");
    }
    return engine;
  }

  [[nodiscard]] Ceilings measure_ceilings(const DeviceInfo& device,
                                          const Scheme& scheme) const override {
    return vulkan::measure_ceilings(instance_, device, scheme);
  }

 private:
  std::shared_ptr<const Instance> instance_;
};

}  // namespace

std::string_view type_name(DeviceType type) {
  constexpr std::array kNames{"discrete", "integrated", "virtual", "other", "software"};
  return kNames.at(static_cast<std::size_t>(type));
}

std::unique_ptr<Platform> Platform::open(Notify notify) {
  return blaming("Vulkan", [&] { return std::make_unique<LoadedPlatform>(std::move(notify)); });
}

}  // namespace vkmr::vulkan
