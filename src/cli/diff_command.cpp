#include "cli/diff_command.hpp"
#include "cli/console.hpp"
#include "cli/diff_report.hpp"
#include "cli/diff_side.hpp"
#include "cli/files.hpp"
#include "cli/messages.hpp"
#include "cli/saved_options.hpp"
#include "cli/tree_runner.hpp"
#include "diff/align.hpp"
#include "diff/compare.hpp"
#include "diff/leaf_queue.hpp"
#include "formats/saved_tree.hpp"

namespace vkmr::cli {
namespace {

Options options_to_compare(Options options, const SavedTree* old_tree, const SavedTree* new_tree) {
  if (old_tree != nullptr) options = with_options_of(*old_tree, std::move(options));
  if (old_tree != nullptr && new_tree != nullptr) {
    // Equal records may have been written in two ways, so only the schemes must agree.
    with_options_of(*new_tree, {.given = GivenSpec().set("scheme", options.scheme->name)});
  } else if (new_tree != nullptr) {
    options = with_options_of(*new_tree, std::move(options));
  }
  // A GPU would have to hand back every leaf, and `auto` may show leaves twice.
  if (lower_case(options.engine.device) == "auto") options.engine.device = "cpu";
  return options;
}

Comparison compare_sides(TreeRunner& runner, DiffSide& old_side, DiffSide& new_side) {
  try {
    return compare(
        [&](LeafQueue& queue) { old_side.feed(runner, new_side.tree() != nullptr, queue); },
        [&](LeafQueue& queue) { new_side.feed(runner, true, queue); });
  } catch (const Error& error) {
    // Status 1 would say that the sides differ.
    if (error.kind() == ErrorKind::mismatch) throw InputError("{}", describe(error));
    throw;
  }
}

}  // namespace

ExitCode run_diff(const Options& given) {
  DiffSide old_side({given.diff.value()});
  DiffSide new_side(datasets_of(given).front().names);
  TreeRunner runner(options_to_compare(given, old_side.tree(), new_side.tree()));
  const Options& options = runner.options();

  Comparison comparison = compare_sides(runner, old_side, new_side);
  if (comparison.count == 0) return ExitCode::success;
  if (options.status) return ExitCode::mismatch;
  if (options.json) {
    print_differences_as_json(comparison);
  } else {
    print_differences(comparison, options, old_side, new_side);
  }
  if (comparison.alignment.has_lost_step) {
    tell(
        formatted("the two did not get back in step within {} records, so all the rest is one "
                  "range; parts of it may be equal",
                  kLongestEdit));
  }
  return ExitCode::mismatch;
}

}  // namespace vkmr::cli
