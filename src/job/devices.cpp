#include "job/devices.hpp"

#include "engines/vulkan/platform.hpp"
#include "os/machine.hpp"
#include "os/threads.hpp"
#include "schemes/table.hpp"

namespace vkmr {

std::vector<ListedDevice> list_devices(Events& events) {
  std::vector<ListedDevice> devices;
  try {
    const auto platform = vulkan::Platform::open();
    for (const vulkan::DeviceInfo& info : platform->devices())
      devices.push_back(
          {std::to_string(info.index), type_name(info.type), info.name, info.memory, info});
    if (devices.empty()) events.warn("Vulkan has no device");
  } catch (const DeviceError& error) {
    events.warn(describe(error));
  }

  const auto add_cpu = [&](std::string device, std::string name) {
    devices.push_back({std::move(device), "cpu", std::move(name), os::physical_memory()});
  };
  add_cpu("cpu",
          formatted("the fastest kernel, on {}", counted(os::usable_processors(), "thread")));
  for (const KernelInfo& kernel : default_scheme().hashes.kernels())
    add_cpu(formatted("cpu:{}", kernel.name),
            formatted("that kernel alone, {}", counted(kernel.lanes, "lane")));
  add_cpu("reference", "the plain, slow engine");
  return devices;
}

Failure measure_devices(const Scheme& scheme, const Context& context, const BenchResults& results) {
  scheme.require_records("lines to measure");
  const std::string wanted = lower_case(context.choice().device);
  const bool forces_gpu = names_vulkan_device(wanted);
  if (!forces_gpu && wanted != "auto" && wanted != "cpu")
    throw InputError("bench measures cpu and Vulkan's devices, not '{}'", printable(wanted));

  std::unique_ptr<vulkan::Platform> platform;
  std::vector<vulkan::DeviceInfo> devices;
  try {
    if (wanted != "cpu") platform = vulkan::Platform::open(context.choice().notify);
    if (platform) devices = platform->devices();
  } catch (const DeviceError& error) {
    if (forces_gpu) throw;
    context.events().warn(describe(error));
  }
  if (forces_gpu) devices = {vulkan::select_device(platform->devices(), wanted)};
  if (!forces_gpu)
    std::erase_if(devices,
                  [](const vulkan::DeviceInfo& device) { return device.obstacle.has_value(); });
  results.on_start(devices);

  bench::Bench bench(scheme);
  Failure failure;
  const auto fail = [&](const Error& error) {
    context.events().fail(error);
    failure = ErrorKind::device;
  };
  const auto report = [&](const std::function<bench::DeviceResult()>& measure) {
    try {
      const bench::DeviceResult result = measure();
      results.on_result(result);
      for (const bench::FormTiming& timing : result.forms) {
        if (timing.failure)
          fail(DeviceError("the {} form: {}", name_of(timing.form), describe(timing.failure)));
      }
    } catch (const DeviceError& error) {
      fail(error);
    }
  };
  for (const vulkan::DeviceInfo& device : devices)
    report([&] { return bench.measure_gpu(*platform, device); });
  if (!forces_gpu) report([&] { return bench.measure_cpu(); });
  return failure;
}

}  // namespace vkmr
