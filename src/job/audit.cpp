#include "job/audit.hpp"

#include "base/ticker.hpp"
#include "dataset/named_input.hpp"
#include "dataset/read_input.hpp"
#include "job/file_kind.hpp"
#include "job/outputs.hpp"
#include "job/run/states.hpp"
#include "job/run/tree_builder.hpp"
#include "job/tree.hpp"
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
  return {state.range, {.scheme = &rfc6962_scheme()}, /*knows_options=*/false, false, 0, state.log};
}

/// What the log once was, and must still begin with.
struct EarlierTree {
  std::string_view whose;
  std::uint64_t size;
  Digest root;
  /// The checkpoint that the log has signed for it, if that is known.
  std::string evidence;
};

std::vector<EarlierTree> earlier_trees(const TiledLog& log, const SavedState& state,
                                       const std::optional<Checkpoint>& old) {
  std::vector<EarlierTree> trees;
  if (!state.log.checkpoint.empty()) {
    const Checkpoint kept = parse_checkpoint(state.log.checkpoint);
    if (log.checkpoint().is_note() && kept.origin != log.checkpoint().origin) {
      throw InputError("the state is of the log '{}', and this is '{}'", excerpt(kept.origin),
                       excerpt(log.checkpoint().origin));
    }
    trees.push_back({"the state", kept.size, kept.root, kept.text});
  }
  trees.push_back({"the state", state.range.end(), state.range.root(), state.log.checkpoint});
  if (!old) return trees;
  old->check_same_log(log.checkpoint());
  trees.push_back({"the old checkpoint", old->size, old->root, old->text});
  return trees;
}

[[noreturn]] void refuse_fork(const TiledLog& log, const EarlierTree& earlier) {
  const Checkpoint& now = log.checkpoint();
  ForkError error = now.size < earlier.size
                        ? ForkError("the log has shrunk: it has {}, and {} has {}",
                                    counted(now.size, "record"), earlier.whose, earlier.size)
                        : ForkError("the log has forked: its first {} are not those of {}",
                                    counted(earlier.size, "record"), earlier.whose);
  error.earlier = earlier.evidence;
  error.later = now.text;
  error.add_place(log.place());
  throw ForkError(std::move(error));
}

/// Returns the log's tiles once they show that it extends all those trees.
std::unique_ptr<CheckedTiles> tiles_extending(const TiledLog& log,
                                              std::span<const EarlierTree> trees) {
  // The tiles of an old checkpoint may be gone, so what needs none comes first.
  const Checkpoint& now = log.checkpoint();
  for (const EarlierTree& earlier : trees) {
    if (now.size < earlier.size || (now.size == earlier.size && now.root != earlier.root))
      refuse_fork(log, earlier);
  }
  constexpr std::size_t kCachedTiles = 127;
  std::unique_ptr<CheckedTiles> tiles = log.checked_tiles(kCachedTiles);
  for (const EarlierTree& earlier : trees) {
    try {
      if (tiles->range_at(earlier.size).root() != earlier.root) refuse_fork(log, earlier);
    } catch (MissingFileError& error) {
      error.set_hint(formatted("if the log was pruned beyond {}, begin a new state with --start",
                               earlier.whose));
      throw;
    }
  }
  return tiles;
}

void skip_to(std::uint64_t start, const CheckedTiles& tiles, SavedState& state) {
  if (start <= state.range.end()) return;
  if (start > tiles.range().end())
    throw InputError("--start {} is past the end: the log has {}", start,
                     counted(tiles.range().end(), "record"));
  state.range = tiles.range_at(start);
  state.log.first_checked = start;
}

EngineChoice engine_for_log(EngineChoice choice, const AuditRequest& request) {
  const bool is_remote = is_url(request.log);
  // Reading takes most of the time, and a GPU cannot help with that.
  if (lower_case(choice.device) == "auto") choice.device = "cpu";
  choice.tuning.batch_size =
      (is_remote || request.on_entries ? 1 : 4) * kTileWidth * sizeof(Digest);
  if (is_remote && !choice.tuning.threads) choice.tuning.threads = HttpPolicy::kConnections;
  return choice;
}

/// Saves what has passed every second, and once more if the log cannot be read any further.
void run_and_save_progress(const std::function<void()>& run, const EntryChecks& checks,
                           SavedState saved, const AuditRequest& request,
                           OutputTransaction& outputs, Events& events) {
  const std::uint64_t start = saved.range.end();
  // The log has signed its checkpoint, and is held to that even if no further entry passes.
  bool is_checkpoint_saved = !request.resume;
  const auto save = [&] {
    try {
      SavedState passed = saved;
      passed.range = checks.passed();
      if (passed.range.end() == saved.range.end() && is_checkpoint_saved) return;
      if (request.keep_entries) request.keep_entries();
      outputs.save_progress(passed);
      saved = passed;
      is_checkpoint_saved = true;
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
                    printable(*request.save_state), counted(saved.range.end(), "record")));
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
  OutputTransaction outputs({.state = request.save_state,
                             .created = request.creates_state ? request.resume : std::nullopt},
                            events);
  SavedState start = audited_before(outputs.has_created() ? std::nullopt : request.resume);
  outputs.check_writable(start);

  const std::optional<Checkpoint> old = signatures.load(request.old_checkpoint);
  const TiledLog log(request.log, signatures.load(request.checkpoint), signatures.http());
  const std::unique_ptr<CheckedTiles> tiles =
      tiles_extending(log, at_place(log.place(), [&] {
                        signatures.check(log.checkpoint());
                        return earlier_trees(log, start, old);
                      }));
  skip_to(request.start, *tiles, start);
  if (log.checkpoint().is_note() &&
      (!log.checkpoint().signatures.empty() || start.log.checkpoint.empty()))
    start.log.checkpoint = log.checkpoint().text;
  EntryChecks checks(log, *tiles, start.range);
  checks.source().on_entries(request.on_entries);

  EnginePool engines(engine_for_log(context.choice(), request));
  TreeBuilder builder([&] { return engines.engine_for(rfc6962_scheme()); }, start,
                      {.sink = &checks});
  const auto run = [&] {
    try {
      events.watch([&] { return checks.source().progress(); },
                   [&] { builder.append(checks.source()); });
    } catch (MissingFileError& error) {
      error.set_hint("if the log was pruned, give --start the first index that is left");
      throw;
    }
  };
  // The finished state of another audit is worth more than a part of this one.
  const auto& path = request.save_state;
  if (path && (!os::is_regular_file(*path) ||
               (request.resume && os::lead_to_same_name(*request.resume, *path)))) {
    run_and_save_progress(run, checks, start, request, outputs, events);
  } else {
    run();
  }

  const BuiltTree tree = std::move(builder).finish();
  if (tree.root != log.checkpoint().root)
    throw DeviceError("the engine's root is not that of the tiles that it was given");
  signatures.note_if_unchecked(events);
  PassedCheckpoint passed = signatures.passed(log.checkpoint());
  passed.first_checked = start.log.first_checked;
  if (passed.first_checked > 0)
    events.note(formatted("the entries before index {} were not checked", passed.first_checked));
  if (request.keep_entries) request.keep_entries();
  outputs.commit(tree.state, [&] { publish(passed); });
}

LookupReply verify_lookup(const LookupRequest& request) {
  const SignatureChecks signatures(request.signatures);
  if (!signatures.has_keys())
    throw InputError("a reply to /lookup needs --key: its own root proves nothing");
  LookupReply reply;
  reading(request.reply, [&] {
    ByteInput input = open_input(request.reply);
    read_as_text(input);
    reply = parse_lookup_reply(input.stream().look_ahead(kMaxCheckpointSize + 1));
    signatures.check(reply.checkpoint);
  });
  const std::unique_ptr<Tree> tree = open_log(request.log, reply.checkpoint, signatures);
  if (reply.index >= tree->size() ||
      tree->nodes()({0, reply.index}) != rfc6962_scheme().leaf(bytes_of(reply.record))) {
    throw MismatchError("{}: wrong record: it is not the one at index {} of the checkpoint's tree",
                        display_name(request.reply), reply.index);
  }
  return reply;
}

}  // namespace vkmr
