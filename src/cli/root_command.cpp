#include <string>
#include <vector>

#include "cli/check_lists.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/each_file.hpp"
#include "cli/files.hpp"
#include "cli/option_kinds.hpp"
#include "cli/shared_options.hpp"
#include "cli/tree_runner.hpp"
#include "formats/check_list.hpp"

namespace vkmr::cli {
namespace {

void check_root(const Options& options) {
  refuse_if(options.first_index && !options.save_state,
            "--first-index needs --save-state: a shard has no root until it is merged");
  refuse_if(options.first_index && (options.resume || options.expect),
            "--first-index cannot go with --resume or --expect");
  refuse_if((options.save_state || options.resume) && options.files.size() > 1 && !options.concat,
            "--save-state and --resume take one FILE at most, or --concat");
  refuse_if(options.tag && (options.json || options.first_index),
            "--tag cannot go with --json or --first-index");
  refuse_if(options.tag && options.resume,
            "--tag cannot go with --resume: its line must name all the data that was hashed");
  refuse_if((options.ignore_missing || options.status) && !options.check,
            "--ignore-missing and --status need --check");
  refuse_if(options.check && (options.tag || options.json || options.expect || options.concat ||
                              options.save_state || options.resume),
            "--check cannot go with --tag, --json, --expect, --concat or a state");
  check_inputs(options, /*takes_one=*/false);
}

std::string root_output(const Options& options, const Dataset& dataset, const TreeResult& result) {
  if (options.json) return result_json(result);
  if (!result.root) return "";
  const CompactRange& tree = result.state.range;
  const Digest root = in_order(*result.root, result.state.order);
  return options.tag
             ? tagged_line(root, dataset.names, {&tree.scheme(), tree.end(), dataset.format})
             : result_for(options, format_digest(root), dataset);
}

}  // namespace

ExitCode run_root(const Options& options) {
  if (options.check) return check_lists(options);
  TreeRunner runner(options);
  const std::vector<Dataset> datasets = datasets_of(options);
  const ExitCode status =
      for_each_file(datasets, options.engine, [&](std::size_t position, bool has_company) {
        const TreeResult result =
            runner.run(datasets[position], {.keeps_to_one_thread = has_company});
        runner.delivery().deliver(result.state, root_output(options, datasets[position], result));
      });
  if (status != ExitCode::success && only_file(options) == "help" &&
      os::kind_at("help") == os::EntryKind::missing) {
    tell("for help, run `vkmr --help`");
  }
  return status;
}

CommandSpec root_command() {
  TreeOptions tree = tree_options();
  tree.states.options.push_back(
      index_option("--first-index", "N", "Hash a shard that starts at record N, for `vkmr merge`",
                   &Options::first_index));
  tree.checks.options.insert(
      tree.checks.options.begin(),
      {flag_option("--tag", "Print a line that also holds the options, for --check", &Options::tag),
       before_files(flag_option("-c,--check", "Check the files that the lines of each FILE name",
                                &Options::check)),
       flag_option("--ignore-missing", "With --check, pass over files that do not exist",
                   &Options::ignore_missing),
       flag_option("--status", "With --check, answer only by the exit status", &Options::status),
       json_option()});
  const OptionSpec version{
      .flags = "--version", .help = "Print the version", .role = OptionSpec::Role::version};
  return {
      .summary = "Print the Merkle root of the lines of each FILE, or of standard input",
      .files = {{"FILE", "[FILE...]",
                 "Files to hash, each on its own; - or none for standard input"}},
      .groups =
          {tree.records, tree.checks, tree.states, tree.speed, {"Help", {help_option(), version}}},
      .check = check_root,
      .run = run_root,
  };
}

}  // namespace vkmr::cli
