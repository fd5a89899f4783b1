#include "cli/bench_report.hpp"
#include "cli/console.hpp"
#include "cli/json_output.hpp"
#include "cli/operations.hpp"
#include "job/devices.hpp"

// The commands about devices: devices and bench.

namespace vkmr::cli {
namespace {

std::string device_json(const ListedDevice& device) {
  JsonObject json;
  json.add("device", device.device)
      .add("type", device.type)
      .add("name", device.name)
      .add("memory", device.memory);
  if (const auto& info = device.vulkan) {
    json.add("min_subgroup_size", info->min_subgroup_size)
        .add("max_subgroup_size", info->max_subgroup_size)
        .add("shuffles", info->has_shuffles)
        .add("unusable", info->obstacle);
  }
  return json.line();
}

std::string table_line(std::string_view device, std::string_view type, std::string_view subgroup,
                       std::string_view memory, std::string_view name) {
  return formatted("{:<14}{:<12}{:<10}{:<11}{}\n", device, type, subgroup, memory, name);
}

std::string table_line(const ListedDevice& device) {
  std::string subgroup = "-";
  std::string name = printable(device.name);
  if (const auto& info = device.vulkan) {
    subgroup = std::to_string(info->min_subgroup_size);
    if (info->max_subgroup_size != info->min_subgroup_size)
      subgroup += formatted("-{}", info->max_subgroup_size);
    if (info->obstacle) {
      name += formatted(" (unusable: {})", *info->obstacle);
    } else if (!info->has_shuffles) {
      name += " (no shuffles)";
    }
  }
  return table_line(device.device, device.type, subgroup, format_size(device.memory), name);
}

}  // namespace

Failure run_devices(const Arguments& arguments, const Context& context) {
  const bool is_json = arguments.has("--json");
  std::string out = is_json ? "" : table_line("DEVICE", "TYPE", "SUBGROUP", "MEMORY", "NAME");
  for (const ListedDevice& device : list_devices(context.events()))
    out += is_json ? device_json(device) : table_line(device);
  print(out);
  return std::nullopt;
}

Failure run_bench(const Arguments& arguments, const Context& context) {
  using enum BenchReport::Style;
  const Scheme& scheme = *arguments.spec.unchecked().scheme;
  const BenchReport report(arguments.has("--json")       ? json
                           : arguments.has("--markdown") ? markdown
                                                         : text,
                           scheme);
  std::vector<bench::DeviceResult> results;
  const Failure failure = measure_devices(
      scheme, context,
      {.on_start =
           [&](std::span<const vulkan::DeviceInfo> devices) { print(report.head(devices)); },
       .on_result =
           [&](const bench::DeviceResult& result) {
             print(report.section(results.emplace_back(result)));
           }});
  print(report.summary(results));
  return failure;
}

}  // namespace vkmr::cli
