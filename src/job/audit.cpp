#include "job/audit.hpp"

#include "base/ticker.hpp"
#include "job/file_kind.hpp"
#include "job/outputs.hpp"
#include "job/run/states.hpp"
#include "job/run/tree_builder.hpp"
#include "log/log_files.hpp"
#include "log/log_source.hpp"

namespace vkmr {
namespace {

SavedState audited_before(const std::optional<std::string>& path) {
  SavedState state =
      path ? IdentifiedFile(*path).take_state() : SavedState::empty({.scheme = &rfc6962_scheme()});
  at_place(path.value_or(""), [&] {
    require_scheme(state.range.scheme(), &rfc6962_scheme());
    refuse_shard(state);
  });
  // A log's entries are not lines or chunks, so a later run may give them in any form.
  return {state.range, {.scheme = &rfc6962_scheme()}, /*knows_options=*/false};
}

EngineChoice engine_for_log(EngineChoice choice, bool is_remote) {
  // Reading takes most of the time, and a GPU cannot help with that.
  if (lower_case(choice.device) == "auto") choice.device = "cpu";
  choice.tuning.batch_size = (is_remote ? 1 : 4) * kTileWidth * sizeof(Digest);
  if (is_remote && !choice.tuning.threads) choice.tuning.threads = HttpPolicy::kConnections;
  return choice;
}

/// Saves what has passed every second, and once more if the log cannot be read any further.
void run_and_save_progress(const std::function<void()>& run, const EntryChecks& checks,
                           SavedState saved, const std::string& path, OutputTransaction& outputs,
                           Events& events) {
  const std::uint64_t start = saved.range.end();
  const auto save = [&] {
    try {
      SavedState passed = saved;
      passed.range = checks.passed();
      if (passed.range.end() == saved.range.end()) return;
      outputs.save_progress(passed);
      saved = passed;
    } catch (const std::exception&) {
      // The audit can do without. If the cause lasts, the last save reports it.
    }
  };
  try {
    const Ticker saver(std::chrono::seconds(1), save);
    run();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::mismatch) save();
    if (saved.range.end() > start) {
      events.warn(
          formatted("{}: saved the first {}, which have passed; --resume goes on from there",
                    printable(path), counted(saved.range.end(), "record")));
    }
    throw;
  }
}

}  // namespace

void audit(const AuditRequest& request, const Context& context,
           const std::function<void(const PassedCheckpoint&)>& publish) {
  for_transparency_log(request.spec);
  Events& events = context.events();
  const SignatureChecks signatures(request.signatures);
  OutputTransaction outputs({.state = request.save_state}, events);
  const SavedState start = audited_before(request.resume);
  outputs.check_writable(start);

  const std::optional<Checkpoint> old = signatures.load(request.old_checkpoint);
  const TiledLog log(request.log, signatures.load(request.checkpoint));
  at_place(log.place(), [&] {
    signatures.check(log.checkpoint());
    if (old) old->check_same_log(log.checkpoint());
  });
  EntryChecks checks(log, start.range);
  if (old) checks.check_extends(old->size, old->root, "the old checkpoint");

  EnginePool engines(engine_for_log(context.choice(), is_url(request.log)));
  TreeBuilder builder([&] { return engines.engine_for(rfc6962_scheme()); }, start,
                      {.sink = &checks});
  const auto run = [&] {
    events.watch([&] { return checks.source().progress(); },
                 [&] { builder.append(checks.source()); });
  };
  // The finished state of another audit is worth more than a part of this one.
  const auto& path = request.save_state;
  if (path &&
      (!os::is_regular_file(*path) ||
       (request.resume && os::canonical_path(*request.resume) == os::canonical_path(*path)))) {
    run_and_save_progress(run, checks, start, *path, outputs, events);
  } else {
    run();
  }

  const BuiltTree tree = std::move(builder).finish();
  if (tree.root != log.checkpoint().root)
    throw DeviceError("the engine's root is not that of the tiles that it was given");
  signatures.note_if_unchecked(events);
  const PassedCheckpoint passed = signatures.passed(log.checkpoint());
  outputs.commit(tree.state, [&] { publish(passed); });
}

}  // namespace vkmr
