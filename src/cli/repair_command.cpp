#include "cli/change_report.hpp"
#include "cli/console.hpp"
#include "cli/json_output.hpp"
#include "cli/operations.hpp"
#include "job/repair.hpp"

namespace vkmr::cli {

Failure run_repair(const Arguments& arguments, const Context& context) {
  const bool is_dry_run = arguments.has("--dry-run");
  if (arguments.files.size() != 1) throw InputError("repair needs one PATH, the copy to repair");
  if (!arguments.has("--tree"))
    throw InputError("repair needs --tree, which `vkmr sum --save-tree` saves");
  if (!arguments.has("--from") && !is_dry_run)
    throw InputError("repair needs --from, with another copy to take good bytes from");
  const RepairRequest request{.tree = arguments.text("--tree").value(),
                              .expected = arguments.parsed("--expect", TrustedRoot::read),
                              .sources = arguments.all("--from"),
                              .path = arguments.files.front(),
                              .is_dry_run = is_dry_run,
                              .forces = arguments.has("--force")};
  const RepairResult result = repair(request, context);
  if (!is_dry_run) {
    context.events().note(formatted("fetched {} ({}) and wrote {}; mended {} completely",
                                    counted(result.fetched, "byte"), format_size(result.fetched),
                                    format_size(result.written),
                                    counted(result.mended_files, "file")));
  }

  const bool is_json = arguments.has("--json");
  if (!result.left.files.empty()) {
    BlockPrinter out(print);
    is_json ? print_changes_as_json(result.left, out) : print_changes(result.left, out);
    out.flush();
    if (!is_dry_run) tell(formatted("{}: it still differs from the tree", printable(request.path)));
    return ErrorKind::mismatch;
  }
  const std::string root = format_digest(result.root);
  if (is_json) {
    print(JsonObject()
              .add("root", root)
              .add("file", request.path)
              .add("mended", result.mended_files)
              .add("fetched", result.fetched)
              .add("written", result.written)
              .line());
  } else {
    print_with_name(checksum_line(root, request.path));
  }
  return std::nullopt;
}

}  // namespace vkmr::cli
