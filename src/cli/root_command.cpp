#include <string>
#include <vector>

#include "cli/check_lists.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/diff_command.hpp"
#include "cli/each_file.hpp"
#include "cli/files.hpp"
#include "cli/option_kinds.hpp"
#include "cli/shared_options.hpp"
#include "cli/signature_checks.hpp"
#include "cli/tree_runner.hpp"
#include "dataset/named_input.hpp"
#include "formats/check_list.hpp"
#include "schemes/table.hpp"

namespace vkmr::cli {
namespace {

void check_root(const Options& options) {
  refuse_if(options.first_index && !options.save_state,
            "--first-index needs --save-state: a shard has no root until it is merged");
  refuse_if(options.first_index && (options.resume || options.expect),
            "--first-index cannot go with --resume or --expect");
  const bool has_saved_file = options.save_state || options.resume || options.save_tree;
  refuse_if(has_saved_file && options.files.size() > 1 && !options.concat,
            options.save_tree ? "--save-tree takes one FILE at most, or --concat"
                              : "--save-state and --resume take one FILE at most, or --concat");
  refuse_if(options.save_tree && options.first_index,
            "--save-tree cannot go with --first-index: it saves a whole tree");
  refuse_if(options.save_tree == kStandardInput,
            "--save-tree needs a file, since it writes at several places");
  refuse_if(options.save_tree && options.save_state &&
                os::canonical_path(os::replacement_target(*options.save_tree)) ==
                    os::canonical_path(os::replacement_target(*options.save_state)),
            "--save-tree and --save-state need two different files");
  refuse_if(options.diff &&
                (has_saved_file || options.check || options.tag || options.expect || options.stats),
            "--diff cannot go with --check, --tag, --expect, --stats, --resume or saving");
  refuse_if(options.diff && options.files.size() > 1 && !options.concat,
            "--diff takes one FILE at most, or --concat");
  refuse_if((options.diff == kStandardInput || options.diff == "/dev/stdin") &&
                reads_standard_input(options),
            "standard input cannot hold both sides of --diff");
  refuse_if(options.tag && (options.json || options.first_index),
            "--tag cannot go with --json or --first-index");
  refuse_if(options.tag && options.resume,
            "--tag cannot go with --resume: its line must name all the data that was hashed");
  refuse_if((options.ignore_missing || (options.status && !options.diff)) && !options.check,
            "--ignore-missing and --status need --check; --status also goes with --diff");
  refuse_if(options.check &&
                (options.tag || options.json || options.expect || options.concat || has_saved_file),
            "--check cannot go with --tag, --json, --expect, --concat or a state");
  refuse_if(options.checkpoint && (options.check || options.diff || options.first_index),
            "--checkpoint cannot go with --check, --diff or --first-index");
  refuse_if(!options.keys.empty() && !options.checkpoint, "--key needs --checkpoint");
  check_signature_options(options);
  check_inputs(options, /*takes_one=*/false);
}

void check_data_to_save(const Options& options) {
  if (!options.spec.chunk_size) refuse_saved_trees(options.files);
  const std::string tree = os::canonical_path(options.save_tree.value());
  for (const std::string& folder : options.files) {
    if (!tree.starts_with(os::canonical_path(folder) + "/")) continue;
    tell(formatted(
        "{}: warning: the tree is saved inside it, so it will have another root afterwards",
        printable(folder)));
  }
}

std::string root_output(const Options& options, const Dataset& dataset, const TreeResult& result) {
  if (options.json) return result_json(result);
  if (!result.root) return "";
  const CompactRange& tree = result.state.range;
  const Digest root = in_order(*result.root, result.state.order());
  if (!options.tag && !options.files.empty() && !options.concat && !options.given.has("scheme"))
    at_place(display_name(dataset), [&] { refuse_line_without_size(tree); });
  return options.tag
             ? for_terminal(tagged_line(root, dataset.names, {result.state.spec, result.records()}))
             : result_for(options, tree.scheme().shown(root), dataset);
}

}  // namespace

ExitCode run_root(const Options& given) {
  if (given.check) return check_lists(given);
  if (given.diff) return run_diff(given);
  if (given.save_tree) check_data_to_save(given);
  const SignatureChecks signatures(given);
  std::optional<Checkpoint> checkpoint;
  Options with_scheme = given;
  if (given.checkpoint) {
    checkpoint = signatures.load(*given.checkpoint);
    with_scheme.scheme = with_scheme.spec.scheme = &rfc6962_scheme();
    with_scheme.given.set("scheme", "rfc6962");
    signatures.tell_if_unchecked();
  }
  TreeRunner runner(with_scheme);
  const Options& options = runner.options();
  const std::vector<Dataset> datasets = datasets_of(options);
  const ExitCode status =
      for_each_file(datasets, options.engine, [&](std::size_t position, bool has_company) {
        const TreeResult result = runner.run(
            datasets[position], {.sink = runner.tree_sink(), .keeps_to_one_thread = has_company});
        if (checkpoint) {
          at_place(display_name(datasets[position]),
                   [&] { checkpoint->check_tree(result.state.range.end(), result.root.value()); });
        }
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
       flag_option("--status", "With --check or --diff, answer only by the exit status",
                   &Options::status),
       text_option("--checkpoint", "FILE", "Fail unless this checkpoint has the root and size",
                   &Options::checkpoint),
       json_option()});
  const OptionGroup saved_trees{
      "Saved trees",
      {{"--save-tree", "FILE", "Save the whole tree, for `vkmr prove --tree` and --diff",
        [](Options& options, const std::string& file) { options.save_tree = not_empty(file); }},
       text_option("--diff", "FILE", "Say which records differ from this older tree or data",
                   &Options::diff)}};
  const OptionSpec version{
      .flags = "--version", .help = "Print the version", .role = OptionSpec::Role::version};
  return {
      .summary = "Print the Merkle root of the lines of each FILE, or of standard input",
      .files = {{"FILE", "[FILE...]",
                 "Files to hash, each on its own; - or none for standard input"}},
      .groups = {tree.records,
                 tree.checks,
                 signature_options(),
                 saved_trees,
                 tree.states,
                 tree.speed,
                 {"Help", {help_option(), version}}},
      .check = check_root,
      .run = run_root,
  };
}

}  // namespace vkmr::cli
