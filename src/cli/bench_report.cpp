#include "cli/bench_report.hpp"

#include <algorithm>
#include <vector>

#include "base/text.hpp"
#include "cli/json_output.hpp"
#include "os/machine.hpp"
#include "os/process.hpp"

namespace vkmr::cli {
namespace {

using bench::DeviceResult;
using bench::Measurement;

std::string bench_json(const DeviceResult& result, const Scheme& scheme) {
  std::vector<JsonObject> stages;
  for (const Measurement& stage : result.measurements) {
    stages.emplace_back()
        .add("name", stage.name)
        .add("unit", stage.unit == bench::Unit::nodes ? "nodes" : "bytes")
        .add("seconds", stage.seconds)
        .add("per_second", stage.rate())
        .add("ceiling", stage.ceiling)
        .add("share", stage.share());
  }
  std::vector<JsonObject> forms;
  for (const bench::FormTiming& timing : result.forms)
    forms.emplace_back()
        .add("name", name_of(timing.form))
        .add("chosen", timing.is_chosen)
        .add("seconds", timing.seconds);
  return JsonObject()
      .add("vkmr", VKMR_VERSION)
      .add("device", result.name)
      .add("scheme", scheme.name)
      .add("records", result.records)
      .add("bytes", result.bytes)
      .add("stages", stages)
      .add("forms", forms)
      .add("cpu", os::processor_name())
      .add("os", os::system_name())
      .add("driver", result.driver)
      .line();
}

std::string rate_text(std::optional<double> rate, std::string_view unit) {
  if (!rate) return "-";
  const bool giga = *rate >= 999.5e6;
  const double scaled = *rate / (giga ? 1e9 : 1e6);
  const int decimals = scaled < 9.995 ? 2 : scaled < 99.95 ? 1 : 0;
  return formatted("{:.{}f} {}{}/s", scaled, decimals, giga ? 'G' : 'M', unit);
}

using Style = BenchReport::Style;
/// The first has the headings.
using Rows = std::vector<std::vector<std::string>>;

/// A driver's names are not ours, and must not turn into markup.
std::string shown(std::string_view text, Style style) {
  std::string escaped;
  for (const char character : printable(text)) {
    if (style == Style::markdown &&
        std::string_view("\\`*_[]<>|&~").find(character) != std::string_view::npos)
      escaped += '\\';
    escaped += character;
  }
  return escaped;
}

/// The first column is flush left and the others flush right. A blank line follows.
std::string table(Rows rows, Style style) {
  std::vector<std::size_t> widths(rows.front().size());
  for (std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = shown(row[i], style);
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  const bool is_markdown = style == Style::markdown;
  if (is_markdown) rows.emplace(rows.begin() + 1, widths.size(), "---:")->front() = "---";

  std::string text;
  for (const std::vector<std::string>& row : rows) {
    text += formatted("{} {:<{}}", is_markdown ? '|' : ' ', row.front(), widths.front());
    for (std::size_t i = 1; i < row.size(); ++i)
      text += formatted(" {} {:>{}}", is_markdown ? '|' : ' ', row[i], widths[i]);
    text += is_markdown ? " |\n" : "\n";
  }
  return text + "\n";
}

std::string time_text(std::optional<double> seconds) {
  return seconds ? formatted("{:.2f} ms", *seconds * 1e3) : "-";
}

Rows stage_rows(const DeviceResult& result) {
  Rows rows{{"stage", "time", "rate", "ceiling", "share"}};
  for (const Measurement& stage : result.measurements) {
    const std::string_view unit = stage.unit == bench::Unit::nodes ? " nodes" : "B";
    const auto share = stage.share();
    // The JSON has released the CPU's reading under the name of a GPU's upload.
    rows.push_back({std::string(!result.driver && stage.name == "upload" ? "read" : stage.name),
                    time_text(stage.seconds), rate_text(stage.rate(), unit),
                    rate_text(stage.ceiling, unit),
                    share ? formatted("{:.0f}%", *share * 100) : "-"});
  }
  return rows;
}

Rows form_rows(const DeviceResult& result) {
  Rows rows{{"form of the hash", "map + reduce", "rate"}};
  for (const bench::FormTiming& timing : result.forms) {
    const Measurement hashing{.amount = static_cast<double>(result.bytes),
                              .seconds = timing.seconds};
    rows.push_back({formatted("{}{}", name_of(timing.form), timing.is_chosen ? " (chosen)" : ""),
                    timing.failure ? "failed" : time_text(timing.seconds),
                    rate_text(hashing.rate(), "B")});
  }
  return rows;
}

}  // namespace

std::string BenchReport::head(std::span<const vulkan::DeviceInfo> devices) const {
  if (style_ == Style::json) return "";
  std::string text = formatted("{}vkmr {}, {} scheme\n", style_ == Style::markdown ? "### " : "",
                               VKMR_VERSION, scheme_.name);
  if (style_ == Style::markdown) text += '\n';
  const auto add = [&](std::string_view subject, std::string_view value) {
    text += style_ == Style::markdown ? formatted("- {}: {}\n", subject, shown(value, style_))
                                      : formatted("  {:<8}{}\n", subject, shown(value, style_));
  };
  add("CPU", formatted("{}, {}", os::processor_name(), counted(os::usable_processors(), "thread")));
  add("OS", os::system_name());
  for (const vulkan::DeviceInfo& device : devices)
    add("Driver", formatted("{}, for {}", device.driver, device.name));
  return text + "\n";
}

std::string BenchReport::section(const DeviceResult& result) const {
  if (style_ == Style::json) return bench_json(result, scheme_);
  const std::string name = shown(result.name, style_);
  return (style_ == Style::markdown ? formatted("**{}**", name) : name) +
         formatted(": {} lines, {}, all roots right\n", result.records, format_size(result.bytes)) +
         (style_ == Style::markdown ? "\n" : "") + table(stage_rows(result), style_) +
         (result.forms.empty() ? "" : table(form_rows(result), style_));
}

std::string BenchReport::summary(std::span<const DeviceResult> results) const {
  if (style_ == Style::json || results.empty()) return "";
  Rows rows{{"device", "whole job", "pipe"}};
  for (const DeviceResult& result : results) {
    rows.push_back({result.name, rate_text(result.whole_job().rate(), "B"),
                    rate_text(result.pipe().rate(), "B")});
  }
  std::string text = table(rows, style_);
  text.pop_back();
  return text;
}

}  // namespace vkmr::cli
