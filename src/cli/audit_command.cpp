#include "cli/audit_command.hpp"

#include "cli/console.hpp"
#include "cli/delivery.hpp"
#include "cli/progress.hpp"
#include "cli/signature_checks.hpp"
#include "job/build_tree.hpp"
#include "job/states.hpp"
#include "log/audit.hpp"
#include "log/http_files.hpp"
#include "schemes/table.hpp"

namespace vkmr::cli {
namespace {

SavedState audited_before(const Options& options) {
  if (!options.resume)
    return {CompactRange(rfc6962_scheme()), {.scheme = &rfc6962_scheme()}, false};
  SavedState state = load_state_or_tree(*options.resume);
  at_place(*options.resume, [&] {
    if (state.range.scheme() != rfc6962_scheme())
      throw InputError("its scheme is {}, not rfc6962", state.range.scheme().name);
    refuse_shard(state);
  });
  if (state.records() == 0) state.knows_options = false;
  return state;
}

EngineChoice engine_for_log(const Options& options) {
  EngineChoice choice = options.engine;
  // Reading takes most of the time, and a GPU cannot help with that.
  if (lower_case(choice.device) == "auto") choice.device = "cpu";
  const bool is_remote = is_url(*options.log);
  choice.tuning.batch_size = (is_remote ? 1 : 4) * kTileWidth * sizeof(Digest);
  if (is_remote && !choice.tuning.threads) choice.tuning.threads = HttpPolicy::kConnections;
  return choice;
}

CompactRange run_and_save_progress(Audit& audit, Engine& engine, SavedState saved,
                                   Delivery& delivery, const Options& options) {
  const std::uint64_t start = saved.range.end();
  // The state of another audit is worth more than a part of this one.
  const bool saves_progress =
      options.save_state && (!os::is_regular_file(*options.save_state) ||
                             (options.resume && os::canonical_path(*options.resume) ==
                                                    os::canonical_path(*options.save_state)));
  const auto save = [&] {
    try {
      SavedState passed = saved;
      passed.range = audit.passed();
      if (!saves_progress || passed.range.end() == saved.range.end()) return;
      delivery.save_progress(passed);
      saved = passed;
    } catch (const std::exception&) {
      // The audit can do without. If the cause lasts, the last save reports it.
    }
  };
  try {
    const std::function<ReadProgress()> measure = [&] { return audit.progress(); };
    const Progress progress(measure);
    const Ticker saver(std::chrono::seconds(1), save);
    return audit.run(engine);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::mismatch) save();
    if (saved.range.end() > start) {
      tell(formatted("{}: saved the first {}, which have passed; --resume goes on from there",
                     printable(*options.save_state), counted(saved.range.end(), "record")));
    }
    throw;
  }
}

}  // namespace

ExitCode run_audit(const Options& options) {
  const SignatureChecks signatures(options);
  Delivery delivery(options);
  SavedState state = audited_before(options);
  delivery.rehearse(state);
  const auto load = [&](const std::optional<std::string>& path) {
    return path ? std::optional(signatures.load(*path)) : std::nullopt;
  };
  const std::optional<Checkpoint> old = load(options.old_checkpoint);

  const TiledLog log(options.log.value(), load(options.checkpoint));
  at_place(log.place(), [&] {
    signatures.check(log.checkpoint());
    if (old) old->check_same_log(log.checkpoint());
  });
  Audit audit(log, state.range);
  if (old) audit.check_extends(old->size, old->root, "the old checkpoint");

  state.range = run_and_save_progress(
      audit, *select_engine(engine_for_log(options), rfc6962_scheme()), state, delivery, options);
  signatures.tell_if_unchecked();
  delivery.deliver(state, signatures.report(log.checkpoint()));
  return ExitCode::success;
}

}  // namespace vkmr::cli
