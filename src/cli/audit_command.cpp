#include "base/base64.hpp"
#include "cli/console.hpp"
#include "cli/json_output.hpp"
#include "cli/operations.hpp"
#include "cli/requests.hpp"
#include "cli/tree_report.hpp"
#include "job/audit.hpp"
#include "os/file.hpp"

// `vkmr verify --log`.

namespace vkmr::cli {
namespace {

void print_entries(std::uint64_t first, std::span<const Bytes> entries) {
  std::string lines;
  for (const Bytes entry : entries)
    lines += formatted("{{\"index\":{},\"data\":\"{}\"}}\n", first++, to_base64(entry));
  print(lines);
}

/// A run that was killed may have left half a line in the file that this one appends to.
void end_unfinished_line() {
  const std::uint64_t size = os::File::standard_output().version().value_or(os::FileVersion()).size;
  std::uint8_t last = '\n';
  try {
    if (size > 0) static_cast<void>(os::File::open("/dev/stdout").read_at(size - 1, {&last, 1}));
  } catch (const InputError&) {
    // Not every system lets the file be read again.
  }
  if (last != '\n') print("\n");
}

void flush_output_to_disk() {
  const os::File output = os::File::standard_output();
  at_place("standard output", [&] {
    if (output.version()) output.flush_to_disk();
  });
}

std::string printable_lines(std::string_view text) {
  std::vector<std::string> lines = split(text, "\n");
  for (std::string& line : lines) line = printable(line);
  return joined(lines, "\n");
}

Failure report_fork(const ForkError& fork, bool is_json) {
  tell(describe(fork));
  JsonObject json;
  json.add("ok", false).add("error", describe(fork));
  const auto show = [&](std::string_view field, std::string_view title, const std::string& text) {
    if (text.empty()) return;
    json.add(field, text);
    tell(title);
    print_aside(printable_lines(text));
  };
  show("old_checkpoint", "the log's earlier checkpoint:", fork.earlier);
  show("checkpoint", "the log's checkpoint now:", fork.later);
  if (is_json) print(json.line());
  return fork.kind();
}

void run_lookup(const Arguments& arguments) {
  if (arguments.files.size() > 1) throw InputError("verify takes one FILE at most");
  for (const char* flag :
       {"--checkpoint", "--old-checkpoint", "--resume", "--save-state", "--start", "--entries"}) {
    if (arguments.has(flag)) throw InputError("{} is for an audit, which takes no FILE", flag);
  }
  const LookupReply reply = verify_lookup(
      {arguments.text("--log").value(), arguments.files.front(), log_policy_in(arguments)});
  if (arguments.has("--quiet")) return;
  if (!arguments.has("--json"))
    return print(formatted("{}OK: 1 proof\n", printable_lines(reply.record)));
  print(JsonObject()
            .add("ok", true)
            .add("origin", reply.checkpoint.origin)
            .add("size", reply.checkpoint.size)
            .add("index", reply.index)
            .add("data", to_base64(bytes_of(reply.record)))
            .line());
}

void run_whole_audit(const Arguments& arguments, const Context& context) {
  AuditRequest request{.log = arguments.text("--log").value(),
                       .spec = arguments.spec,
                       .signatures = log_policy_in(arguments),
                       .checkpoint = arguments.text("--checkpoint"),
                       .old_checkpoint = arguments.text("--old-checkpoint"),
                       .resume = arguments.text("--resume"),
                       .save_state = arguments.text("--save-state"),
                       .creates_state = arguments.has("--create"),
                       .start = arguments.number("--start").value_or(0)};
  if (arguments.has("--entries")) {
    end_unfinished_line();
    request.on_entries = print_entries;
    request.keep_entries = flush_output_to_disk;
  }
  audit(request, context, [&](const PassedCheckpoint& passed) {
    if (arguments.has("--quiet")) return;
    const std::string report = checkpoint_report(passed, arguments.has("--json"));
    // Among entries, standard output has only JSON.
    request.on_entries && !arguments.has("--json") ? print_aside(report) : print(report);
  });
}

}  // namespace

Failure run_audit(const Arguments& arguments, const Context& context) {
  try {
    arguments.files.empty() ? run_whole_audit(arguments, context) : run_lookup(arguments);
  } catch (const ForkError& fork) {
    return report_fork(fork, arguments.has("--json"));
  } catch (const MismatchError& error) {
    if (arguments.has("--json"))
      print(JsonObject().add("ok", false).add("error", describe(error)).line());
    throw;
  }
  return std::nullopt;
}

}  // namespace vkmr::cli
