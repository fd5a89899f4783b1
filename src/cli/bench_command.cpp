#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/text.hpp"
#include "bench/bench.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json_output.hpp"
#include "cli/messages.hpp"
#include "cli/shared_options.hpp"
#include "schemes/table.hpp"

namespace vkmr::cli {
namespace {

using bench::DeviceResult;
using bench::Measurement;

std::string bench_json(const DeviceResult& result, const Scheme& scheme) {
  JsonOutput stages = JsonOutput::array();
  for (const Measurement& stage : result.measurements) {
    stages.push_back({{"name", stage.name},
                      {"unit", stage.unit == bench::Unit::nodes ? "nodes" : "bytes"},
                      {"seconds", measured(stage.seconds)},
                      {"per_second", measured(stage.rate())},
                      {"ceiling", measured(stage.ceiling)},
                      {"share", measured(stage.share())}});
  }
  return json_line({{"vkmr", VKMR_VERSION},
                    {"device", result.name},
                    {"scheme", scheme.name},
                    {"records", result.records},
                    {"bytes", result.bytes},
                    {"stages", stages}});
}

std::string rate_text(std::optional<double> rate, bench::Unit unit) {
  if (!rate) return "-";
  const bool giga = *rate >= 999.5e6;
  const double scaled = *rate / (giga ? 1e9 : 1e6);
  const int decimals = scaled < 9.995 ? 2 : scaled < 99.95 ? 1 : 0;
  return formatted("{:.{}f} {}{}/s", scaled, decimals, giga ? 'G' : 'M',
                   unit == bench::Unit::nodes ? " nodes" : "B");
}

std::string bench_table(const DeviceResult& result, const Scheme& scheme) {
  std::string table =
      formatted("{}: {} lines, {}, {} scheme, all roots right\n", printable(result.name),
                result.records, format_size(result.bytes), scheme.name);
  const auto add = [&](const auto&... cells) {
    table += formatted("  {:<16}{:>11}{:>17}{:>17}{:>7}\n", cells...);
  };
  add("stage", "time", "rate", "ceiling", "share");
  for (const Measurement& stage : result.measurements) {
    const auto share = stage.share();
    add(stage.name, stage.seconds ? formatted("{:.2f} ms", *stage.seconds * 1e3) : "-",
        rate_text(stage.rate(), stage.unit), rate_text(stage.ceiling, stage.unit),
        share ? formatted("{:.0f}%", *share * 100) : "-");
  }
  return table + "\n";
}

ExitCode run_bench(const Options& options) {
  const std::string wanted = lower_case(options.engine.device);
  const bool forces_gpu = names_vulkan_device(wanted);
  if (!forces_gpu && wanted != "auto" && wanted != "cpu") {
    throw InputError("bench measures cpu and Vulkan's devices, not '{}'", printable(wanted));
  }
  const Scheme& scheme = options.scheme != nullptr ? *options.scheme : default_scheme();
  bench::Bench bench(scheme);
  ExitCode status = ExitCode::success;
  const auto show = [&](const std::function<DeviceResult()>& measure) {
    try {
      print(options.json ? bench_json(measure(), scheme) : bench_table(measure(), scheme));
    } catch (const DeviceError& error) {
      tell(describe(error));
      status = exit_code(error);
    }
  };

  std::unique_ptr<vulkan::Platform> platform;
  try {
    if (wanted != "cpu") platform = vulkan::Platform::open(tell);
  } catch (const DeviceError& error) {
    if (forces_gpu) throw;
    tell(describe(error));
  }
  if (forces_gpu) {
    show([&] {
      return bench.measure_gpu(*platform, vulkan::select_device(platform->devices(), wanted));
    });
    return status;
  }
  for (std::size_t i = 0; platform && i < platform->devices().size(); ++i) {
    const vulkan::DeviceInfo& device = platform->devices()[i];
    if (!device.obstacle) show([&] { return bench.measure_gpu(*platform, device); });
  }
  show([&] { return bench.measure_cpu(); });
  return status;
}

}  // namespace

CommandSpec bench_command() {
  const OptionSpec device = device_option(
      "Measure only this one: cpu, vulkan, or an index or part of a name", {"cpu", "vulkan"});
  return {
      .summary = "Measure each device against its own limits",
      .groups = {{"Options", {help_option(), device, scheme_option(), json_option()}}},
      .run = run_bench,
  };
}

}  // namespace vkmr::cli
