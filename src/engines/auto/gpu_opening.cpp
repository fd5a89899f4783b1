#include "engines/auto/gpu_opening.hpp"

#include "engines/vulkan/api/cache_file.hpp"
#include "engines/vulkan/platform.hpp"
#include "os/drivers.hpp"
#include "os/process.hpp"

namespace vkmr {
namespace {

// A trial returns one of these words, or else an error's message with its hint on a second line.
constexpr std::string_view kGpuWorks = "works";
constexpr std::string_view kNoGpu = "none";

std::unique_ptr<Engine> open_best_gpu(const Scheme& scheme, const Tuning& tuning,
                                      const std::atomic<bool>& abandoned) {
  std::unique_ptr<vulkan::Platform> platform;
  try {
    if (!abandoned) platform = vulkan::Platform::open();
  } catch (const DeviceError&) {
    return nullptr;  // Having no Vulkan is no failure.
  }
  if (abandoned || platform->devices().empty()) return nullptr;
  const vulkan::DeviceInfo& best = vulkan::select_device(platform->devices(), "vulkan");
  if (best.obstacle || best.is_small || best.type == vulkan::DeviceType::software) return nullptr;
  return platform->make_engine(best, scheme, tuning);
}

/// The loader runs code of every driver that is installed, so another process goes first. That
/// takes as long as opening the GPU does, so a success is remembered until the drivers change.
bool passes_trial(const Scheme& scheme, const Tuning& tuning, const std::atomic<bool>& abandoned) {
  const vulkan::CacheFile passed(formatted("{}-{}.trial", VKMR_VERSION, scheme.name), scheme);
  if (const auto path = passed.path()) os::remove_on_driver_crash(*path);
  const Digest drivers = scheme.leaf(bytes_of(os::driver_fingerprint()));
  const std::vector<std::uint8_t> expected(drivers.begin(), drivers.end());
  if (passed.load() == expected) return true;

  const auto outcome = os::run_in_child_process([&]() -> std::string {
    try {
      return std::string(open_best_gpu(scheme, tuning, abandoned) ? kGpuWorks : kNoGpu);
    } catch (const Error& error) {
      return formatted("{}\n{}", error.what(), error.hint());
    } catch (const std::exception& error) {
      return error.what();
    }
  });
  if (!outcome) throw DeviceError("a Vulkan driver crashed when it was tried");
  if (*outcome == kNoGpu) return false;
  if (*outcome != kGpuWorks) {
    const std::size_t end = outcome->find('\n');
    throw with_hint(DeviceError("{}", outcome->substr(0, end)),
                    end == std::string::npos ? "" : outcome->substr(end + 1));
  }
  passed.save(expected);
  return true;
}

}  // namespace

std::unique_ptr<Engine> find_gpu(const Scheme& scheme, const Tuning& tuning,
                                 bool tries_drivers_in_child, const std::atomic<bool>& abandoned) {
  // A layer can present a GPU that the system does not have.
  const bool may_have_gpu = os::shows_gpu() || os::environment("VK_INSTANCE_LAYERS");
  if (!may_have_gpu || !os::has_room_for_drivers()) return nullptr;
  if (tries_drivers_in_child && !passes_trial(scheme, tuning, abandoned)) return nullptr;
  return open_best_gpu(scheme, tuning, abandoned);
}

}  // namespace vkmr
