#include <string>

#include "cli/commands.hpp"
#include "cli/each_file.hpp"
#include "cli/files.hpp"
#include "cli/option_kinds.hpp"
#include "cli/shared_options.hpp"
#include "cli/tree_runner.hpp"

namespace vkmr::cli {
namespace {

void check_root(const Options& options) {
  refuse_if(options.first_index && !options.save_state,
            "--first-index needs --save-state: a shard has no root until it is merged");
  refuse_if(options.first_index && (options.resume || options.expect),
            "--first-index cannot go with --resume or --expect");
  refuse_if((options.save_state || options.resume) && options.files.size() > 1,
            "--save-state and --resume take one FILE at most");
}

}  // namespace

ExitCode run_root(const Options& options) {
  TreeRunner runner(options);
  return for_each_file(options, [&](const std::string& file, bool has_company) {
    const TreeResult result = runner.run(file, {.keeps_to_one_thread = has_company});
    std::string output;
    if (options.json) {
      output = result_json(result);
    } else if (result.root) {
      output = result_for(options, format_digest(*result.root, result.state.order), file);
    }
    runner.delivery().deliver(result.state, output);
  });
}

CommandSpec root_command() {
  TreeOptions tree = tree_options();
  tree.states.options.push_back(
      index_option("--first-index", "N", "Hash a shard that starts at record N, for `vkmr merge`",
                   &Options::first_index));
  tree.checks.options.push_back(json_option());
  const OptionSpec version{
      .flags = "--version", .help = "Print the version", .role = OptionSpec::Role::version};
  return {
      .summary = "Print the Merkle root of the lines of each FILE, or of standard input",
      .files = {{"FILE", "[FILE...]",
                 "Files to hash, each on its own; - or none for standard input"}},
      .groups = {{"Options", {help_option(), version}},
                 tree.records,
                 tree.speed,
                 tree.states,
                 tree.checks},
      .check = check_root,
      .run = run_root,
  };
}

}  // namespace vkmr::cli
