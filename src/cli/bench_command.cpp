#include <functional>

#include "base/text.hpp"
#include "bench/bench.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json_writer.hpp"

namespace vkmr::cli {
namespace {

using bench::DeviceResult;
using bench::Measurement;

std::string bench_json(const DeviceResult& result, SchemeId scheme) {
  std::vector<JsonObject> stages;
  stages.reserve(result.measurements.size());
  for (const Measurement& measured : result.measurements) {
    stages.push_back(JsonObject()
                         .text("name", measured.name)
                         .text("unit", measured.unit == bench::Unit::nodes ? "nodes" : "bytes")
                         .real("seconds", measured.seconds)
                         .real("per_second", measured.rate())
                         .real("ceiling", measured.ceiling)
                         .real("share", measured.share()));
  }
  return JsonObject()
             .text("vkmr", VKMR_VERSION)
             .text("device", result.name)
             .text("scheme", scheme_name(scheme))
             .count("records", result.records)
             .count("bytes", result.bytes)
             .objects("stages", stages)
             .str() +
         "\n";
}

std::string rate_text(std::optional<double> rate, bench::Unit unit) {
  if (!rate) return "-";
  const bool giga = *rate >= 999.5e6;
  const double scaled = *rate / (giga ? 1e9 : 1e6);
  const int decimals = scaled < 9.995 ? 2 : scaled < 99.95 ? 1 : 0;
  return formatted("{:.{}f} {}{}/s", scaled, decimals, giga ? 'G' : 'M',
                   unit == bench::Unit::nodes ? " nodes" : "B");
}

std::string bench_table(const DeviceResult& result, SchemeId scheme) {
  std::string table =
      formatted("{}: {} lines, {}, {} scheme, all roots right\n", printable(result.name),
                result.records, format_size(result.bytes), scheme_name(scheme));
  const auto add = [&](const auto&... cells) {
    table += formatted("  {:<16}{:>11}{:>17}{:>17}{:>7}\n", cells...);
  };
  add("stage", "time", "rate", "ceiling", "share");
  for (const Measurement& measured : result.measurements) {
    const auto share = measured.share();
    add(measured.name, measured.seconds ? formatted("{:.2f} ms", *measured.seconds * 1e3) : "-",
        rate_text(measured.rate(), measured.unit), rate_text(measured.ceiling, measured.unit),
        share ? formatted("{:.0f}%", *share * 100) : "-");
  }
  return table + "\n";
}

}  // namespace

ExitCode run_bench(const Options& options) {
  const std::string wanted = lower_case(options.engine.device);
  const bool forces_gpu = names_vulkan_device(wanted);
  if (!forces_gpu && wanted != "auto" && wanted != "cpu") {
    throw InputError("bench measures cpu and Vulkan's devices, not '{}'", printable(wanted));
  }
  const SchemeId scheme = options.scheme.value_or(SchemeId::bitcoin);
  bench::Bench bench(scheme);
  ExitCode status = ExitCode::success;
  const auto show = [&](const std::function<DeviceResult()>& measure) {
    try {
      print(options.json ? bench_json(measure(), scheme) : bench_table(measure(), scheme));
    } catch (const DeviceError& error) {
      tell(error.what());
      status = error.exit_code();
    }
  };

  std::unique_ptr<vulkan::Platform> platform;
  try {
    if (wanted != "cpu") platform = vulkan::Platform::open(tell);
  } catch (const DeviceError& error) {
    if (forces_gpu) throw;
    tell(error.what());
  }
  if (forces_gpu) {
    show([&] { return bench.measure_gpu(*platform, select_device(platform->devices(), wanted)); });
    return status;
  }
  for (std::size_t i = 0; platform && i < platform->devices().size(); ++i) {
    const vulkan::DeviceInfo& device = platform->devices()[i];
    if (!device.obstacle) show([&] { return bench.measure_gpu(*platform, device); });
  }
  show([&] { return bench.measure_cpu(); });
  return status;
}

}  // namespace vkmr::cli
