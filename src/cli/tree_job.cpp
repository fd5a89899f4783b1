#include "cli/tree_job.hpp"

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "cli/build_kind.hpp"
#include "cli/console.hpp"
#include "cli/files.hpp"
#include "cli/progress.hpp"
#include "formats/text_file.hpp"
#include "os/process.hpp"
#include "sha256/schemes.hpp"

namespace vkmr::cli {
namespace {

SavedState starting_point(const Options& options) {
  const ByteOrder order = byte_order(options.format.encoding);
  const bool witness = options.format.encoding == Encoding::wtx;
  if (!options.resume) {
    const Scheme& scheme = sha256::scheme(options.scheme.value_or(SchemeId::bitcoin));
    return {CompactRange(scheme, options.first_index.value_or(0)), order, witness};
  }

  SavedState state = load_state(*options.resume);
  const std::string name = printable(*options.resume);
  const SchemeId saved = state.range.scheme().id();
  if (options.scheme.value_or(saved) != saved) {
    throw InputError("{}: its scheme is {}, not {}", name, scheme_name(saved),
                     scheme_name(*options.scheme));
  }
  if (state.order != order) {
    throw InputError("{}: it was saved {} --input txid, tx or wtx, and must be resumed so", name,
                     state.order == ByteOrder::display ? "with" : "without");
  }
  if (state.witness != witness) {
    throw InputError("{}: it was saved {} --input wtx, and must be resumed so", name,
                     state.witness ? "with" : "without");
  }
  if (state.range.begin() > 0 && !options.save_state) {
    throw InputError("{}: it is a shard from record {}, which has no root until it is merged", name,
                     state.range.begin());
  }
  return state;
}

}  // namespace

TreeJob::TreeJob(const Options& options)
    : options_(options), delivery_(options), start_(starting_point(options)) {
  // A mistyped name should not cost a whole run.
  delivery_.rehearse(start_);
}

TreeJob::~TreeJob() {
  if constexpr (kSkipsTeardown) static_cast<void>(engine_.release());
}

Engine& TreeJob::engine() {
  if (!engine_) {
    EngineChoice choice = options_.engine;
    choice.tries_drivers_apart = !kIsSanitized;
    choice.notify = tell;
    engine_ = select_engine(choice, start_.range.scheme().id());
  }
  return *engine_;
}

TreeResult TreeJob::run(const std::string& file, TreeObserver* observer) {
  const Stopwatch clock;
  const double cpu_before = os::cpu_seconds();
  TreeResult result{.state = start_};
  CompactRange& tree = result.state.range;
  RunFacts facts{.file = file};

  read_input(file, options_, [&](Input& input) {
    replace_coinbase(input, tree, observer);
    const Progress progress(input);
    facts.report = engine().run(input, tree, observer);
    facts.bytes = input.bytes_read();
  });
  for (const std::string& warning : facts.report.warnings) tell("warning: " + warning);

  at_place(display_name(file), [&] {
    if (tree.begin() == 0 && !options_.first_index) result.root = engine().root(tree);
    check_result(result, options_);
  });
  if (const auto warning = repeated_tail_warning(result)) {
    tell(formatted("{}: {}", display_name(file), *warning));
  }
  facts.wall_seconds = clock.seconds();
  facts.cpu_seconds = os::cpu_seconds() - cpu_before;
  if (options_.stats) print_aside(result_stats(result, facts));
  result.run = std::move(facts);
  return result;
}

/// The coinbase holds the root of the witness tree, so zeros stand for it there (BIP 141).
void TreeJob::replace_coinbase(Input& input, CompactRange& tree, TreeObserver* observer) const {
  if (options_.format.encoding != Encoding::wtx || tree.end() > 0 || !input.skip_record()) return;
  const Digest zeros{};
  if (observer != nullptr && observer->wants_leaves()) observer->on_leaves(0, {&zeros, 1});
  tree.append(0, zeros, observer);
}

}  // namespace vkmr::cli
