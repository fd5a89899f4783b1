#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json_output.hpp"
#include "cli/messages.hpp"
#include "cli/shared_options.hpp"
#include "engines/vulkan/platform.hpp"
#include "os/process.hpp"
#include "schemes/table.hpp"

namespace vkmr::cli {
namespace {

/// One value of --device.
struct TableRow {
  std::string device;
  std::string_view type;
  std::string name;
  std::optional<vulkan::DeviceInfo> vulkan;
};

std::vector<TableRow> list_devices() {
  std::vector<TableRow> rows;
  try {
    const auto platform = vulkan::Platform::open();
    for (const vulkan::DeviceInfo& info : platform->devices()) {
      rows.push_back({std::to_string(info.index), type_name(info.type), info.name, info});
    }
    if (rows.empty()) tell("Vulkan has no device");
  } catch (const DeviceError& error) {
    tell(describe(error));
  }
  rows.push_back(
      {"cpu", "cpu",
       formatted("the fastest kernel, on {}", counted(os::usable_processors(), "thread"))});
  for (const KernelInfo& kernel : default_scheme().hashes.kernels()) {
    rows.push_back({formatted("cpu:{}", kernel.name), "cpu",
                    formatted("that kernel alone, {}", counted(kernel.lanes, "lane"))});
  }
  rows.push_back({"reference", "cpu", "the plain, slow engine"});
  return rows;
}

std::uint64_t memory_of(const TableRow& row) {
  return row.vulkan ? row.vulkan->memory : os::physical_memory();
}

std::string as_json(const TableRow& row) {
  JsonOutput json{
      {"device", row.device}, {"type", row.type}, {"name", row.name}, {"memory", memory_of(row)}};
  if (const auto& info = row.vulkan) {
    json["min_subgroup_size"] = info->min_subgroup_size;
    json["max_subgroup_size"] = info->max_subgroup_size;
    json["shuffles"] = info->has_shuffles;
    json["unusable"] = info->obstacle ? JsonOutput(*info->obstacle) : nullptr;
  }
  return json_line(json);
}

std::string table_line(std::string_view device, std::string_view type, std::string_view subgroup,
                       std::string_view memory, std::string_view name) {
  return formatted("{:<14}{:<12}{:<10}{:<11}{}\n", device, type, subgroup, memory, name);
}

std::string as_table_line(const TableRow& row) {
  std::string subgroup = "-";
  std::string name = printable(row.name);
  if (const auto& info = row.vulkan) {
    subgroup = std::to_string(info->min_subgroup_size);
    if (info->max_subgroup_size != info->min_subgroup_size) {
      subgroup += formatted("-{}", info->max_subgroup_size);
    }
    if (info->obstacle) {
      name += formatted(" (unusable: {})", *info->obstacle);
    } else if (!info->has_shuffles) {
      name += " (no shuffles)";
    }
  }
  return table_line(row.device, row.type, subgroup, format_size(memory_of(row)), name);
}

ExitCode run_devices(const Options& options) {
  std::string out = options.json ? "" : table_line("DEVICE", "TYPE", "SUBGROUP", "MEMORY", "NAME");
  for (const TableRow& row : list_devices())
    out += options.json ? as_json(row) : as_table_line(row);
  print(out);
  return ExitCode::success;
}

}  // namespace

CommandSpec devices_command() {
  return {
      .summary = "List what --device can choose",
      .groups = {{"Options", {help_option(), json_option()}}},
      .run = run_devices,
  };
}

}  // namespace vkmr::cli
