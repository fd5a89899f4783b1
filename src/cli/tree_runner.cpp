#include "cli/tree_runner.hpp"

#include <utility>

#include "base/stopwatch.hpp"
#include "cli/build_kind.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/messages.hpp"
#include "dataset/named_input.hpp"
#include "job/build_tree.hpp"
#include "job/saved_records.hpp"
#include "job/states.hpp"
#include "os/process.hpp"

namespace vkmr::cli {
namespace {

SavedState starting_point(const Options& options) {
  if (!options.resume)
    return new_state(options.scheme, options.format, options.first_index.value_or(0));

  SavedState state = load_state(*options.resume);
  at_place(*options.resume, [&] {
    check_resumable(state, options.scheme, options.format);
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

TreeRunner::TreeRunner(const Options& options)
    : options_(options),
      delivery_(options),
      start_(starting_point(options)),
      engines_(std::make_unique<EnginePool>(engine_choice(options))) {
  // A mistyped name should not cost a whole run.
  delivery_.rehearse(start_);
}

TreeRunner::~TreeRunner() {
  if constexpr (kSkipsTeardown) static_cast<void>(engines_.release());
}

RunFacts TreeRunner::append(const Dataset& dataset, SavedState& state, const RunRequest& request) {
  const EngineChoice& choice = options_.engine;
  const FileHashing hashing{choice.tuning.threads,
                            choice.cross_check || lower_case(choice.device) == "reference"};
  std::optional<SavedRecords> saved;
  if (options_.skip_saved) {
    // A folder's files have to be hashed anyway.
    saved.emplace(start_, choice.tuning.threads.value_or(os::usable_processors()),
                  dataset.format.lists_folders);
  }
  RunFacts facts{.files = dataset.names};
  facts.bytes = with_records(
      dataset, options_, hashing, request.keeps_to_one_thread, [&](BatchSource& source) {
        const std::shared_ptr<Engine> engine = engines_->engine_for(state.range.scheme());
        if (saved) saved->take_from(source);
        add_report(facts.report, append_records(*engine, source, state, request));
      });
  if (saved) at_place(display_name(dataset), [&] { saved->finish(); });
  if (saved && saved->only_counts() && !options_.quiet) {
    tell(
        formatted("{}: the saved records were only counted: a state of this size cannot tell if "
                  "they are the same",
                  display_name(dataset)));
  }
  return facts;
}

TreeResult TreeRunner::run(const Dataset& dataset, const SavedState& start,
                           const RunRequest& request) {
  const Stopwatch clock;
  const auto cpu_seconds = request.keeps_to_one_thread ? os::thread_cpu_seconds : os::cpu_seconds;
  const double cpu_before = cpu_seconds();
  TreeResult result{.state = start};
  RunFacts facts = append(dataset, result.state, request);
  if (facts.report.gpu_failure) {
    tell(formatted("warning: {}; the CPU did the work", describe(facts.report.gpu_failure)));
  }
  const std::string name = display_name(dataset);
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
