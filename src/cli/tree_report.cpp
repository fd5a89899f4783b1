#include "cli/tree_report.hpp"

#include "cli/json_output.hpp"
#include "formats/text_file.hpp"
#include "input/rows/amounts.hpp"

namespace vkmr::cli {
namespace {

JsonObject fields_of_tree(const BuiltTree& tree) {
  const SavedState& state = tree.state;
  return JsonObject()
      .add("root", tree.root ? std::optional(state.shown(*tree.root)) : std::nullopt)
      .add("scheme", state.range.scheme().name)
      .add("order", order_name(state.order()))
      .add("records", tree.records)
      .add("mutated", state.range.mutated());
}

}  // namespace

std::string tree_json(const BuiltTree& tree) { return fields_of_tree(tree).line(); }

std::string tree_json(const HashedData& data) {
  const RunReport& report = data.tree.report;
  std::optional<JsonObject> stages;
  if (report.stages) stages.emplace();
  for (std::size_t i = 0; stages && i < kStageNames.size(); ++i)
    stages->add(kStageNames[i], (*report.stages)[static_cast<Stage>(i)]);

  JsonObject json = fields_of_tree(data.tree).add("file", data.files.front());
  if (data.files.size() > 1) json.add("files", data.files);
  if (data.tree.prefix) json.add("following", data.tree.records - data.tree.prefix->end());
  if (data.totals) json.add("totals", data.totals->texts());
  return json.add("bytes", data.reading.bytes)
      .add("device", report.device)
      .add("wall_seconds", data.wall_seconds)
      .add("cpu_seconds", data.cpu_seconds)
      .add("gpu_seconds", stages)
      .line();
}

std::string total_lines(const RowTotals& totals, std::optional<unsigned> decimals) {
  const std::vector<std::optional<std::string>> texts = totals.texts();
  std::string lines;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const std::optional<std::string>& total = texts[i];
    if (!total) continue;
    lines +=
        formatted("total     {} (column {}, {})", *total, i + 1, totals.types().columns()[i].name);
    if (decimals && i == totals.types().amount_column())
      lines += formatted(", or {} tokens", in_whole_tokens(*total, *decimals));
    lines += '\n';
  }
  return lines;
}

std::string tree_stats(const HashedData& data) {
  const BuiltTree& tree = data.tree;
  const CompactRange& range = tree.state.range;
  const std::uint64_t bytes = data.reading.bytes;
  std::string stats;
  const auto add = [&](std::string_view name, std::string_view value) {
    stats += formatted("{:<10}{}\n", name, value);
  };
  if (tree.root) add("root", tree.state.shown(*tree.root));
  add("scheme", formatted("{}{}", range.scheme().name,
                          range.mutated() ? " (mutated: two siblings are equal)" : ""));
  add("records", std::to_string(tree.records));
  if (data.totals) stats += total_lines(*data.totals, tree.state.spec.decimals);
  add("bytes", formatted("{} ({})", bytes, format_size(bytes)));
  add("device", printable(tree.report.device));
  add("wall", formatted("{:.3f} s ({:.2f} GB/s)", data.wall_seconds,
                        static_cast<double>(bytes) / data.wall_seconds / 1e9));
  add("cpu", formatted("{:.3f} s", data.cpu_seconds));
  for (std::size_t i = 0; tree.report.stages && i < kStageNames.size(); ++i) {
    if (const auto seconds = (*tree.report.stages)[static_cast<Stage>(i)])
      add(kStageNames[i], formatted("{:.3f} ms on the device", *seconds * 1e3));
  }
  return stats;
}

std::string checkpoint_report(const PassedCheckpoint& passed, bool is_json) {
  const auto origin = passed.origin.empty() ? std::nullopt : std::optional(passed.origin);
  const std::string root = format_digest(passed.root);
  if (!is_json)
    return formatted("origin {}\nsize {}\nroot {}\n", printable(origin.value_or("-")), passed.size,
                     root);
  JsonObject json;
  json.add("ok", true)
      .add("origin", origin)
      .add("size", passed.size)
      .add("root", root)
      .add("signed", passed.is_signed);
  if (passed.first_checked > 0) json.add("start", passed.first_checked);
  return json.line();
}

}  // namespace vkmr::cli
