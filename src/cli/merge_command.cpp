#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/delivery.hpp"
#include "cli/option_kinds.hpp"
#include "cli/shared_options.hpp"
#include "cli/tree_result.hpp"
#include "job/states.hpp"

namespace vkmr::cli {
namespace {

ExitCode run_merge(const Options& options) {
  Delivery delivery(options);
  std::vector<NamedState> states;
  states.reserve(options.files.size());
  for (const std::string& file : options.files) states.push_back({file, load_state_or_tree(file)});

  TreeResult result{.state = merge_states(std::move(states))};
  const CompactRange& tree = result.state.range;
  if (tree.begin() > 0 && !options.save_state) {
    throw InputError("gap at the start: no state has the {} from index 0",
                     counted(tree.begin(), "record"));
  }
  if (options.scheme != nullptr && *options.scheme != tree.scheme())
    throw InputError("the scheme of the states is {}, not {}", tree.scheme().name,
                     options.scheme->name);
  if (options.size.value_or(result.records()) != result.records())
    throw MismatchError("the states have {}, not {}", counted(result.records(), "record"),
                        *options.size);
  conclude(result, options, nullptr);
  if (const auto warning = repeated_tail_warning(result)) tell(*warning);

  const std::string root = result.root ? result.state.shown(*result.root) + "\n" : "";
  delivery.deliver(result.state, options.json ? result_json(result) : root);
  if (!options.json && !result.root) {
    tell(formatted("saved a shard from record {}, which has no root yet", tree.begin()));
  }
  return ExitCode::success;
}

}  // namespace

CommandSpec merge_command() {
  return {
      .summary = "Join saved states and print their root",
      .files = {{"STATE", "STATE...", "Files from --save-state or --save-tree, in any order"}},
      .groups = {{"Options",
                  {help_option(), expect_option(),
                   index_option("--size", "N", "Fail unless the states have N records in all",
                                &Options::size),
                   option_of_spec("scheme", "Fail unless this is their scheme"), json_option(),
                   save_state_option()}}},
      .check =
          [](const Options& options) { refuse_if(options.files.empty(), "merge needs a STATE"); },
      .run = run_merge,
  };
}

}  // namespace vkmr::cli
