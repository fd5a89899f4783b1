#include "cli/tree_result.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/json_writer.hpp"
#include "formats/names.hpp"

namespace vkmr::cli {
namespace {

std::optional<JsonObject> stages_json(const std::optional<StageTimes>& stages) {
  if (!stages) return std::nullopt;
  JsonObject json;
  for (std::size_t i = 0; i < kStageNames.size(); ++i) {
    json.real(kStageNames[i], (*stages)[static_cast<Stage>(i)]);
  }
  return json;
}

std::uint64_t records_in(const TreeResult& result) {
  return result.state.range.end() - result.state.range.begin();
}

}  // namespace

void check_result(const TreeResult& result, const Options& options) {
  const CompactRange& tree = result.state.range;
  const ByteOrder order = result.state.order;
  // Only the trees of blocks are in display order.
  if (order == ByteOrder::display && tree.mutated()) {
    throw InputError(
        "two neighbouring transactions, or runs of them, are equal; no valid block has that, "
        "and another list has the same root (CVE-2012-2459)");
  }
  if (!options.expect) return;
  if (!result.root) throw InputError("--expect needs a whole tree, and this is a shard");
  const Digest expected = parse_digest(*options.expect, order);
  if (expected == *result.root) return;
  const bool reversed = in_order(expected, ByteOrder::display) == *result.root;
  throw MismatchError("the root is {}, not {}{}", format_digest(*result.root, order),
                      format_digest(expected, order),
                      reversed ? ", which is the same in the other byte order" : "");
}

std::optional<std::string> repeated_tail_warning(const TreeResult& result) {
  const RepeatedTail tail = result.root ? result.state.range.repeated_tail() : RepeatedTail::no;
  if (tail == RepeatedTail::no) return std::nullopt;
  return formatted("warning: {} the same root (CVE-2012-2459); --scheme rfc6962 has no such lists",
                   tail == RepeatedTail::yes
                       ? "the last records repeat those before them, so a shorter list has"
                       : "some records repeat, and if they are the last, a shorter list has");
}

std::string result_json(const TreeResult& result) {
  const CompactRange& tree = result.state.range;
  const ByteOrder order = result.state.order;
  JsonObject json;
  json.text("root", result.root ? std::optional(format_digest(*result.root, order)) : std::nullopt)
      .text("scheme", scheme_name(tree.scheme().id()))
      .text("order", order_name(order))
      .count("records", records_in(result))
      .flag("mutated", tree.mutated());
  if (const auto& run = result.run) {
    json.text("file", run->file)
        .count("bytes", run->bytes)
        .text("device", run->report.device)
        .real("wall_seconds", run->wall_seconds)
        .real("cpu_seconds", run->cpu_seconds)
        .object("gpu_seconds", stages_json(run->report.stages));
  }
  return json.str() + "\n";
}

std::string result_stats(const TreeResult& result, const RunFacts& run) {
  const CompactRange& tree = result.state.range;
  std::string stats;
  const auto add = [&](std::string_view name, std::string_view value) {
    stats += formatted("{:<10}{}\n", name, value);
  };
  if (result.root) add("root", format_digest(*result.root, result.state.order));
  add("scheme", formatted("{}{}", scheme_name(tree.scheme().id()),
                          tree.mutated() ? " (mutated: two siblings are equal)" : ""));
  add("records", std::to_string(records_in(result)));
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
