#include "cli/tree_runner.hpp"

#include <utility>

#include "base/stopwatch.hpp"
#include "cli/build_kind.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/messages.hpp"
#include "cli/row_messages.hpp"
#include "cli/saved_options.hpp"
#include "dataset/named_input.hpp"
#include "job/build_tree.hpp"
#include "job/saved_prefix.hpp"
#include "job/states.hpp"
#include "os/process.hpp"

namespace vkmr::cli {
namespace {

std::unique_ptr<SavedTree> resumed_tree(const Options& options) {
  return options.resume && is_saved_tree(*options.resume) ? SavedTree::open(*options.resume)
                                                          : nullptr;
}

/// Also gives the options those of the resumed state or tree.
SavedState starting_point(Options& options, const SavedTree* tree) {
  if (options.resume || options.save_state || options.save_tree) require_streaming(options.spec);
  if (!options.resume) return new_state(options.spec, options.first_index.value_or(0));

  SavedState state = tree != nullptr ? tree->state() : load_state(*options.resume);
  at_place(*options.resume, [&] {
    // Either guess could give a wrong root.
    if (state.spec.header_lines > 0 && !options.given.has("header") && !options.skip_saved) {
      throw InputError(
          "it was saved with --header {0}; say whether the new input has one too, by --header {0} "
          "or --header 0",
          state.spec.header_lines);
    }
    options.spec = tree != nullptr ? options.given.continuing(state.spec)
                                   : continue_state(state, options.given);
    if (options.spec.lists_folders && options.files.empty())
      throw InputError("it was saved with -r, so it needs a FOLDER");
    if (options.save_tree && tree == nullptr && state.range.end() > 0)
      throw InputError("it is a state, which has no leaves for --save-tree; resume a saved tree");
    if (!options.save_state) refuse_shard(state);
  });
  return state;
}

EngineChoice engine_choice(const Options& options) {
  EngineChoice choice = options.engine;
  choice.tries_drivers_in_child = !kIsSanitized;
  choice.notify = tell;
  return choice;
}

/// For a dataset of several parts, each of which has its own run.
void add_report(RunReport& total, const RunReport& part) {
  if (!total.stages) total.device = part.device;
  if (part.stages) (total.stages ? *total.stages : total.stages.emplace()).add(*part.stages);
  if (part.gpu_failure) total.gpu_failure = part.gpu_failure;
}

}  // namespace

FileHashing file_hashing(const EngineChoice& choice) {
  return {choice.tuning.threads, choice.cross_check || lower_case(choice.device) == "reference"};
}

TreeRunner::TreeRunner(const Options& options)
    : delivery_(options),
      resumed_tree_(resumed_tree(options)),
      options_(options),
      start_(starting_point(options_, resumed_tree_.get())),
      engines_(std::make_unique<EnginePool>(engine_choice(options))) {
  if (options.resume) options_.scheme = &start_.range.scheme();
  // A mistyped name should not cost a whole run.
  delivery_.rehearse(start_);
  tree_sink_ = delivery_.begin_tree(resumed_tree_.get(), options_.spec);
}

TreeRunner::~TreeRunner() {
  if constexpr (kSkipsTeardown) static_cast<void>(engines_.release());
}

std::shared_ptr<Engine> TreeRunner::engine() { return engines_->engine_for(start_.range.scheme()); }

RunFacts TreeRunner::append(const Dataset& dataset, SavedState& state, const RunRequest& request,
                            RowLedger* rows) {
  const EngineChoice& choice = options_.engine;
  std::optional<SavedPrefix> saved;
  RunRequest of_part = request;
  if (options_.skip_saved) {
    of_part.sink = &saved.emplace(state.range, request.sink);
    state = SavedState::empty(state.spec, state.range.begin());
  }
  bool follows_short_chunk = state.ends_in_short_chunk;
  RunFacts facts{.files = dataset.names};
  Dataset encoded = dataset;
  encoded.spec = dataset.spec.for_scheme(state.range.scheme());
  for (const auto& output : {options_.save_state, options_.save_tree}) {
    if (output) encoded.outputs.push_back(*output);
  }
  std::size_t parts = 0;
  facts.bytes = with_records(
      encoded, options_, file_hashing(choice), request.keeps_to_one_thread,
      [&](BatchSource& source) {
        const std::shared_ptr<Engine> engine = engines_->engine_for(state.range.scheme());
        if (rows != nullptr)
          source.on_rows([rows, part = parts++](const Row& row) { rows->add(row, part); });
        if (std::exchange(follows_short_chunk, false) && source.remaining() != 0)
          at_place(options_.resume.value(), [&] { refuse_short_chunk(state); });
        add_report(facts.report, append_records(*engine, source, state, of_part));
      },
      &facts.leaves);
  if (saved) at_place(display_name(dataset), [&] { saved->check(state.range); });
  return facts;
}

void TreeRunner::reduce(const HeldLeaves& leaves, const Spec& format, TreeResult& result,
                        KeptForProofs* kept) {
  const Scheme& scheme = result.state.range.scheme();
  const bool sorts = format.for_scheme(scheme).sorts();
  if (leaves.all().size() != result.state.range.end())
    throw DeviceError("the device did not return every leaf");
  if (kept != nullptr && !leaves.all().empty())
    kept->tree.emplace(scheme, leaves.all(), positions_of(leaves.all(), sorts));
  result.held_records = leaves.all().size();
  result.state.range = reduce_held_leaves(*engines_->engine_for(scheme), leaves.all(), sorts);
  if (kept != nullptr && kept->tree && kept->tree->root() != result.state.range.root()) {
    throw DeviceError("the hashes kept for proofs do not lead to the root");
  }
}

TreeResult TreeRunner::run(const Dataset& dataset, const SavedState& start,
                           const RunRequest& request, KeptForProofs* kept) {
  const Stopwatch clock;
  const auto cpu_seconds = request.keeps_to_one_thread ? os::thread_cpu_seconds : os::cpu_seconds;
  const double cpu_before = cpu_seconds();
  TreeResult result{.state = start};
  const std::string name = display_name(dataset);
  std::optional<RowLedger> own_rows;
  std::optional<RowLedger>& rows = kept != nullptr ? kept->rows : own_rows;
  if (!rows && !dataset.spec.types.empty()) rows.emplace(dataset.spec.types, 0);
  const bool holds_leaves = dataset.spec.for_scheme(start.range.scheme()).holds_all_leaves();
  HeldLeaves leaves;
  const RunRequest for_leaves{
      .sink = &leaves, .stops_at_leaves = true, .keeps_to_one_thread = request.keeps_to_one_thread};
  RunFacts facts =
      append(dataset, result.state, holds_leaves ? for_leaves : request, rows ? &*rows : nullptr);
  if (rows) {
    for (const RowLedger::Repeats& repeats : rows->repeats()) {
      // A claims file makes an error of the repeats in its first column.
      if (options_.status || (options_.proof_format == ProofFormat::claims && repeats.column == 0U))
        continue;
      for (const std::string& repeat : describe_repeats(repeats, dataset.names, "line"))
        tell(formatted("{}: warning: {}", name, repeat));
    }
    if (const auto place = rows->first_of_several_lines(); place && !options_.status) {
      tell(
          formatted("{}: warning: the row of line {} goes on over further lines, as others may; "
                    "check that no stray quote has joined rows",
                    display_name(dataset.names[place->part]), place->line));
    }
    facts.columns = rows->types().columns();
    facts.totals = rows->totals();
  }
  result.leaves = facts.leaves;
  if (holds_leaves) reduce(leaves, dataset.spec, result, kept);
  if (facts.report.gpu_failure) {
    tell(formatted("warning: {}; the CPU did the work", describe(facts.report.gpu_failure)));
  }
  at_place(name,
           [&] { conclude(result, options_, engines_->engine_for(start.range.scheme()).get()); });
  if (const auto warning = repeated_tail_warning(result); warning && !options_.status) {
    tell(formatted("{}: {}", name, *warning));
  }
  facts.wall_seconds = clock.seconds();
  facts.cpu_seconds = cpu_seconds() - cpu_before;
  if (options_.stats) print_aside(result_stats(result, facts));
  result.run = std::move(facts);
  return result;
}

}  // namespace vkmr::cli
