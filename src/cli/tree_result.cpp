#include "cli/tree_result.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/json_output.hpp"
#include "cli/messages.hpp"
#include "formats/names.hpp"
#include "job/build_tree.hpp"

namespace vkmr::cli {
namespace {

JsonOutput stages_json(const std::optional<StageTimes>& stages) {
  JsonOutput json;
  for (std::size_t i = 0; stages && i < kStageNames.size(); ++i) {
    json[std::string(kStageNames[i])] = measured((*stages)[static_cast<Stage>(i)]);
  }
  return json;
}

}  // namespace

void conclude(TreeResult& result, const Options& options, const Engine* engine) {
  if (result.state.range.begin() > 0 || options.first_index) {
    refuse_repeated_transactions(result.state);
    if (options.expect) throw InputError("--expect needs a whole tree, and this is a shard");
    return;
  }
  result.root = checked_root(result.state, engine);
  if (!options.expect) return;
  expect_root(*result.root, *options.expect, result.state);
  if (!options.given.has("scheme") && !options.size)
    refuse_ambiguous_root(result.state.range, result.leaves);
}

std::optional<std::string> repeated_tail_warning(const TreeResult& result) {
  return result.root ? describe(result.state.range.repeated_tail()) : std::nullopt;
}

std::string result_json(const TreeResult& result) {
  const CompactRange& tree = result.state.range;
  const ByteOrder order = result.state.order();
  JsonOutput json{{"root", nullptr},
                  {"scheme", tree.scheme().name},
                  {"order", order_name(order)},
                  {"records", result.records()},
                  {"mutated", tree.mutated()}};
  if (result.root) json["root"] = result.state.shown(*result.root);
  if (const auto& run = result.run) {
    json["file"] = run->files.front();
    if (run->files.size() > 1) json["files"] = run->files;
    for (const auto& total : run->totals)
      json["totals"].push_back(total ? JsonOutput(*total) : JsonOutput());
    json["bytes"] = run->bytes;
    json["device"] = run->report.device;
    json["wall_seconds"] = measured(run->wall_seconds);
    json["cpu_seconds"] = measured(run->cpu_seconds);
    json["gpu_seconds"] = stages_json(run->report.stages);
  }
  return json_line(json);
}

std::string result_stats(const TreeResult& result, const RunFacts& run) {
  const CompactRange& tree = result.state.range;
  std::string stats;
  const auto add = [&](std::string_view name, std::string_view value) {
    stats += formatted("{:<10}{}\n", name, value);
  };
  if (result.root) add("root", result.state.shown(*result.root));
  add("scheme", formatted("{}{}", tree.scheme().name,
                          tree.mutated() ? " (mutated: two siblings are equal)" : ""));
  add("records", std::to_string(result.records()));
  for (std::size_t i = 0; i < run.totals.size(); ++i) {
    if (const auto& total = run.totals[i])
      add("total", formatted("{} (column {}, {})", *total, i + 1, run.columns[i].name));
  }
  add("bytes", formatted("{} ({})", run.bytes, format_size(run.bytes)));
  add("device", printable(run.report.device));
  add("wall", formatted("{:.3f} s ({:.2f} GB/s)", run.wall_seconds,
                        static_cast<double>(run.bytes) / run.wall_seconds / 1e9));
  add("cpu", formatted("{:.3f} s", run.cpu_seconds));
  for (std::size_t i = 0; run.report.stages && i < kStageNames.size(); ++i) {
    if (const auto seconds = (*run.report.stages)[static_cast<Stage>(i)]) {
      add(kStageNames[i], formatted("{:.3f} ms on the device", *seconds * 1e3));
    }
  }
  return stats;
}

}  // namespace vkmr::cli
