#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "bench/bench.hpp"
#include "cli/bench_report.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/messages.hpp"
#include "cli/option_kinds.hpp"
#include "cli/shared_options.hpp"
#include "schemes/table.hpp"

namespace vkmr::cli {
namespace {

/// The devices of Vulkan that --device asks for. `platform` stays null if there are none.
std::vector<vulkan::DeviceInfo> open_devices(const std::string& wanted,
                                             std::unique_ptr<vulkan::Platform>& platform) {
  if (wanted == "cpu") return {};
  try {
    platform = vulkan::Platform::open(tell);
  } catch (const DeviceError& error) {
    if (wanted != "auto") throw;
    tell(describe(error));
    return {};
  }
  if (wanted != "auto") return {vulkan::select_device(platform->devices(), wanted)};
  std::vector<vulkan::DeviceInfo> usable = platform->devices();
  std::erase_if(usable,
                [](const vulkan::DeviceInfo& device) { return device.obstacle.has_value(); });
  return usable;
}

ExitCode run_bench(const Options& options) {
  const std::string wanted = lower_case(options.engine.device);
  const bool forces_gpu = names_vulkan_device(wanted);
  if (!forces_gpu && wanted != "auto" && wanted != "cpu") {
    throw InputError("bench measures cpu and Vulkan's devices, not '{}'", printable(wanted));
  }
  const Scheme& scheme = options.scheme != nullptr ? *options.scheme : default_scheme();
  using enum BenchReport::Style;
  const BenchReport report(options.json ? json : options.markdown ? markdown : text, scheme);
  std::unique_ptr<vulkan::Platform> platform;
  const std::vector<vulkan::DeviceInfo> devices = open_devices(wanted, platform);
  print(report.head(devices));

  bench::Bench bench(scheme);
  std::vector<bench::DeviceResult> results;
  ExitCode status = ExitCode::success;
  const auto fail = [&](std::string_view message) {
    tell(message);
    status = ExitCode::device_failure;
  };
  const auto show = [&](const std::function<bench::DeviceResult()>& measure) {
    try {
      print(report.section(results.emplace_back(measure())));
      for (const bench::FormTiming& timing : results.back().forms) {
        if (timing.failure)
          fail(formatted("the {} form: {}", name_of(timing.form), describe(timing.failure)));
      }
    } catch (const DeviceError& error) {
      fail(describe(error));
    }
  };
  for (const vulkan::DeviceInfo& device : devices)
    show([&] { return bench.measure_gpu(*platform, device); });
  if (!forces_gpu) show([&] { return bench.measure_cpu(); });
  print(report.summary(results));
  return status;
}

}  // namespace

CommandSpec bench_command() {
  const OptionSpec device = device_option(
      "Measure only this one: cpu, vulkan, or an index or part of a name", {"cpu", "vulkan"});
  return {
      .summary = "Measure each device against its own limits",
      .groups = {{"Options",
                  {help_option(), device, option_of_spec("scheme"), json_option(),
                   flag_option("--markdown", "Print Markdown, for posting", &Options::markdown)}}},
      .check =
          [](const Options& options) {
            refuse_if(options.json && options.markdown, "--json cannot go with --markdown");
          },
      .run = run_bench,
  };
}

}  // namespace vkmr::cli
