#include "cli/console.hpp"
#include "cli/operations.hpp"
#include "cli/requests.hpp"
#include "cli/tree_report.hpp"
#include "dataset/named_input.hpp"
#include "job/count.hpp"
#include "job/merge.hpp"
#include "job/root.hpp"
#include "os/folder.hpp"

// The commands that print one result for each tree: the main one, sum, count and merge.

namespace vkmr::cli {
namespace {

void print_result(std::string_view result, const std::string& name, bool is_named) {
  is_named ? print_with_name(checksum_line(result, name)) : print(formatted("{}\n", result));
}

Failure print_roots(RootRequest request, const Arguments& arguments, const Context& context) {
  request.signing = signing_in(arguments);
  if (arguments.has("--json")) request.form = RootForm::report;
  const auto publish = [form = request.form,
                        shows_stats = arguments.has("--stats")](const RootResult& result) {
    const HashedData& data = result.data;
    const SavedState& state = data.tree.state;
    if (shows_stats) print_aside(tree_stats(data));
    if (result.checkpoint) return print(*result.checkpoint);
    if (form == RootForm::report) return print(tree_json(data));
    if (!data.tree.root) return;
    if (form == RootForm::line)
      return print_result(state.shown(*data.tree.root), data.files.front(), result.is_named);
    print_with_name(tagged_line(in_order(*data.tree.root, state.order()), data.files,
                                {result.spec, data.tree.records}));
  };
  return find_roots(std::move(request), context, publish);
}

}  // namespace

Failure run_root(const Arguments& arguments, const Context& context) {
  RootRequest request{.data = data_request_in(arguments),
                      .checkpoint = arguments.text("--checkpoint"),
                      .signatures = log_policy_in(arguments),
                      .checks_prefix = arguments.has("--prefix")};
  if (arguments.has("--tag")) request.form = RootForm::tagged_line;

  const Failure failure = print_roots(std::move(request), arguments, context);
  if (failure && !arguments.files.empty() && arguments.files.front() == "help" &&
      os::kind_at("help") == os::EntryKind::missing)
    tell("for help, run `vkmr --help`");
  return failure;
}

Failure run_sum(const Arguments& arguments, const Context& context) {
  RootRequest request{.data = data_request_in(arguments)};
  Inputs& inputs = request.data.inputs;
  inputs.are_sums = true;
  if (inputs.names == std::vector{std::string(kStandardInput)}) inputs.names.clear();
  if (!inputs.names.empty()) request.form = RootForm::tagged_line;
  return print_roots(std::move(request), arguments, context);
}

Failure run_count(const Arguments& arguments, const Context& context) {
  const Inputs inputs = inputs_in(arguments);
  return count_inputs(inputs, context, [&](const Dataset& dataset, std::uint64_t records) {
    print_result(std::to_string(records), dataset.names.front(), inputs.results_have_names());
  });
}

Failure run_merge(const Arguments& arguments, const Context& context) {
  const MergeRequest request{arguments.files,
                             arguments.spec.scheme(),
                             arguments.number("--size"),
                             arguments.parsed("--expect", TrustedRoot::read),
                             arguments.text("--save-state"),
                             signing_in(arguments),
                             print};
  merge(request, context.events(), [&](const BuiltTree& tree) {
    if (arguments.has("--json")) return print(tree_json(tree));
    if (tree.root) return print(tree.state.shown(*tree.root) + "\n");
    tell(
        formatted("saved a shard from record {}, which has no root yet", tree.state.range.begin()));
  });
  return std::nullopt;
}

}  // namespace vkmr::cli
