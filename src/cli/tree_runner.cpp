#include "cli/tree_runner.hpp"

#include <utility>

#include "base/stopwatch.hpp"
#include "cli/build_kind.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/messages.hpp"
#include "cli/progress.hpp"
#include "job/build_tree.hpp"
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

}  // namespace

TreeRunner::TreeRunner(const Options& options)
    : options_(options), delivery_(options), start_(starting_point(options)) {
  // A mistyped name should not cost a whole run.
  delivery_.rehearse(start_);
}

TreeRunner::~TreeRunner() {
  if constexpr (kSkipsTeardown) static_cast<void>(engine_.release());
}

Engine& TreeRunner::engine() {
  const MutexLock lock(opening_);
  if (!engine_) {
    EngineChoice choice = options_.engine;
    choice.tries_drivers_in_child = !kIsSanitized;
    choice.notify = tell;
    engine_ = select_engine(choice, start_.range.scheme());
  }
  return *engine_;
}

TreeResult TreeRunner::run(const std::string& file, const RunRequest& request) {
  const Stopwatch clock;
  const auto cpu_seconds = request.keeps_to_one_thread ? os::thread_cpu_seconds : os::cpu_seconds;
  const double cpu_before = cpu_seconds();
  TreeResult result{.state = start_};
  RunFacts facts{.file = file};
  with_records(file, options_, [&](LineSource& source) {
    const Progress progress(source, request.keeps_to_one_thread);
    facts.report = append_records(engine(), source, result.state, request);
    facts.bytes = source.bytes_read();
  });
  if (facts.report.gpu_failure) {
    tell(formatted("warning: {}; the CPU did the work", describe(facts.report.gpu_failure)));
  }

  at_place(display_name(file), [&] { conclude(result, options_, &engine()); });
  if (const auto warning = repeated_tail_warning(result)) {
    tell(formatted("{}: {}", display_name(file), *warning));
  }

  facts.wall_seconds = clock.seconds();
  facts.cpu_seconds = cpu_seconds() - cpu_before;
  if (options_.stats) print_aside(result_stats(result, facts));
  result.run = std::move(facts);
  return result;
}

}  // namespace vkmr::cli
