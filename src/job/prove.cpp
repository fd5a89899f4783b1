#include "job/prove.hpp"

#include "base/hex.hpp"
#include "dataset/named_input.hpp"
#include "job/inputs.hpp"
#include "job/run/states.hpp"
#include "job/tree.hpp"
#include "job/write_proofs.hpp"
#include "proof/capture.hpp"

namespace vkmr {
namespace {

void check_request(const ProofRequest& request, bool tree_is_on_standard_input) {
  using enum ProofFormat::Choice;
  const ProofFormat& format = *request.format;
  const bool has_subject = !std::holds_alternative<std::monostate>(request.subject);
  if (!has_subject && format.choice == required) {
    throw InputError(
        "prove needs exactly one of --index, --indexes-from, --record, --record-file, "
        "--records-from, --address, --path, --all and --consistency");
  }
  if (has_subject && format.choice == always_all &&
      !std::holds_alternative<AllRecords>(request.subject))
    throw InputError("--format {} writes the whole tree, so it takes no choice of records",
                     format.name);
  if (std::holds_alternative<Consistency>(request.subject) &&
      (format.write_consistency == nullptr || request.block_height || request.block_header))
    throw InputError("--consistency has only --format json");
  if (tree_is_on_standard_input && reads_standard_input(request.subject))
    throw InputError("standard input cannot hold both the data and what to prove");
}

/// Outside a log, a checkpoint serves only to be written into the proofs.
void refuse_unused_checkpoint(const ProofRequest& request) {
  if (request.checkpoint && !request.format->needs_checkpoint)
    throw InputError("--checkpoint needs --format tlog, or a log as --tree");
  if (!request.signatures.keys.empty() && !request.checkpoint)
    throw InputError("--key needs --checkpoint, or a log as --tree");
}

GivenRecord record_in_manifest(const Tree& tree, std::string_view path) {
  if (tree.saved() == nullptr || !tree.saved()->head().manifest)
    throw InputError("it has no paths, so --path needs one FOLDER, to hash that file");
  path = path_as_recorded(path);
  const std::unique_ptr<ExpectedFiles> files = tree.saved()->files();
  for (auto file = files->file_after(nullptr); file; file = files->file_after(&*file)) {
    if (file->path == path) return {folder_record(files->with_digest(*file))};
  }
  throw InputError("it has no file '{}'; a path starts inside the folder", printable(path));
}

/// The steps of proving that are the same for every kind of tree.
class Proving {
 public:
  Proving(const ProofRequest& request, const Context& context, const ProofPrinter& print)
      : request_(request), context_(context), print_(print) {}

  /// Returns what must be given the tree's typed rows, from that index on.
  RowLedger* keep_rows(const std::string& types, std::uint64_t first_index) {
    rows_.emplace(types, first_index).keep_values();
    if (const auto* rows = std::get_if<RowsOfAddress>(&request_.subject))
      rows_->seek_address(rows->address);
    return &*rows_;
  }

  /// Refuses what it can, and reads the lists that the subject names. `tree` may be set later.
  WantedRecords begin(const Spec& spec, std::optional<Checkpoint> checkpoint,
                      const std::unique_ptr<Tree>& tree) {
    spec.scheme->require_records("proofs");
    if (const auto* consistency = std::get_if<Consistency>(&request_.subject)) {
      if (!spec.scheme->has_consistency_proofs())
        throw InputError("--consistency needs --scheme rfc6962");
      old_size_ = consistency->old_size;
    }
    if (std::holds_alternative<RowsOfAddress>(request_.subject) && !rows_)
      throw InputError(
          "--address needs typed rows: data with --types, or a dump; a saved tree has none");

    ProofContext written{spec,
                         byte_order(spec.encoding),
                         rows_ ? rows_->values() : nullptr,
                         request_.block_height,
                         request_.block_header,
                         std::move(checkpoint)};
    if (rows_ && (std::holds_alternative<std::monostate>(request_.subject) ||
                  std::holds_alternative<AllRecords>(request_.subject)))
      written.totals = &rows_->totals();
    if (spec.holds_all_leaves())
      written.held_tree = [&tree]() -> const HeldTree& { return *tree->held(); };
    writer_ = make_proof_writer(*request_.format, written);
    return {request_.subject, spec, request_.format->lists_records_once, context_};
  }

  /// After begin(), if the subject is a consistency proof.
  [[nodiscard]] std::optional<std::uint64_t> old_size() const { return old_size_; }

  /// `noun` is what the number of a row counts.
  void check_rows(const Dataset& source, std::string_view noun) {
    if (!rows_ || !request_.format->needs_addresses) return;
    const auto repeats = describe_repeats(rows_->repeats().front(), source.names, noun);
    if (repeats.empty()) return;
    throw InputError("{}: {}, and --format {} has one entry for each address", display_name(source),
                     joined(repeats, "; "), request_.format->name);
  }

  /// `captured` is the selection of a tree that has kept only some paths, and else null.
  void finish(const Tree& tree, WantedRecords& wanted, Selection* captured) {
    if (old_size_) {
      const ConsistencyProof proof =
          prove_consistency(tree.state().range, tree.nodes(), *old_size_);
      return print_(request_.format->write_consistency(proof, tree.state().order()));
    }
    std::unique_ptr<Selection> own;
    if (const auto* rows = std::get_if<RowsOfAddress>(&request_.subject)) {
      own = std::make_unique<Selection>(rows_of(rows->address));
    } else if (captured == nullptr) {
      own = wanted.selection();
      if (own->matches() != nullptr)
        tree.search_leaves(context_.reading_threads(),
                           std::bind_front(&Selection::search, own.get()));
    }
    try {
      write_proofs(own ? *own : *captured, tree, *writer_, context_, print_);
    } catch (const AbsentRecordError& error) {
      wanted.explain(error);
    }
  }

 private:
  [[nodiscard]] std::vector<std::uint64_t> rows_of(const AbiWord& address) const {
    if (!rows_->found().empty()) return rows_->found();
    throw InputError("none of the {} has the address 0x{}", counted(rows_->size(), "row"),
                     to_hex(Bytes(address).last(20)));
  }

  const ProofRequest& request_;
  const Context& context_;
  const ProofPrinter& print_;
  std::optional<RowLedger> rows_;
  std::optional<std::uint64_t> old_size_;
  std::unique_ptr<ProofWriter> writer_;
};

}  // namespace

HashedData prove_from_data(DataRequest data, const ProofRequest& request, const Context& context,
                           const ProofPrinter& print) {
  check_request(request, data.inputs.include_standard_input());
  refuse_unused_checkpoint(request);
  const SignatureChecks signatures(request.signatures);
  const std::optional<Resume> resume = data.resume;
  if (const Scheme* scheme = data.inputs.spec.scheme()) scheme->require_records("proofs");
  data.inputs.are_sums = std::holds_alternative<FileInFolder>(request.subject) && !resume &&
                         !data.inputs.spec.has("recursive");
  DataRun run(std::move(data), context);
  if (run.datasets().size() > 1) throw InputError("prove takes one FILE at most, or --concat");
  const Dataset& dataset = run.datasets().front();
  const CompactRange& start = run.start().range;
  if (resume) at_place(resume->path, [&] { check_whole_tree(start); });

  Proving proving(request, context, print);
  BuildRequest build{.keeps_held_tree = true};
  if (!dataset.spec.types.empty())
    build.rows =
        proving.keep_rows(dataset.spec.types, resume && resume->skips_saved ? 0 : start.end());
  std::unique_ptr<Tree> tree;
  WantedRecords wanted = proving.begin(dataset.spec, signatures.load(request.checkpoint), tree);
  std::unique_ptr<Capture> capture;
  if (proving.old_size()) {
    capture = capture_for_consistency(start, *proving.old_size());
  } else if (!dataset.spec.holds_all_leaves()) {
    capture = wanted.capture(start);
  }
  build.sink = capture.get();

  HashedData hashed = run.hash(dataset, build, context);
  const SavedState& state = hashed.tree.state;
  proving.check_rows(dataset, "line");
  if (build.rows != nullptr) {
    warn_about_rows(*build.rows, dataset, context.events());
    if (!build.rows->found().empty())
      check_not_resumed("index", build.rows->found().front(), start);
  }
  if (const auto warning = repeated_tail_warning(hashed.tree))
    context.events().warn(formatted("{}: {}", display_name(dataset), *warning));

  run.outputs().check_writable(state);
  tree = capture ? captured_tree(state, *capture) : held_tree(state, hashed.tree.held);
  proving.finish(*tree, wanted, capture ? &capture->selection() : nullptr);
  run.outputs().commit(state, nullptr);
  return hashed;
}

void prove_from_tree(const StoredTreeRequest& stored, ProofRequest request, const Context& context,
                     const ProofPrinter& print) {
  check_request(request, stored.name == kStandardInput);
  const SignatureChecks signatures(request.signatures);
  std::optional<Checkpoint> checkpoint = signatures.load(request.checkpoint);
  Proving proving(request, context, print);

  IdentifiedFile file(stored.name);
  const bool is_log = file.kind() == FileKind::folder || file.kind() == FileKind::url;
  if (!is_log) refuse_unused_checkpoint(request);
  const std::unique_ptr<Tree> tree =
      is_log
          ? open_log(stored.name, checkpoint, signatures)
          : open_tree(file, [&](const std::string& types) { return proving.keep_rows(types, 0); });

  const Spec spec = at_place(display_name(stored.name), [&] {
    if (tree->held() != nullptr && (stored.spec.has("header") || stored.spec.has("no-sort")))
      throw InputError(
          "a dump has no lines and keeps its order, so --header and --no-sort do not apply");
    // A log does not say how its entries were made, so the options are only for the given records.
    if (!is_log) return stored.spec.continuing(tree->state().spec);
    const GivenSpec given =
        stored.expected ? stored.expected->with_options(stored.spec) : stored.spec;
    if (given.has("recursive")) throw InputError("a log is no folder tree, so -r does not apply");
    return for_transparency_log(given).with_defaults();
  });

  const auto size = stored.expected ? stored.expected->size_or(stored.size) : stored.size;
  if (is_log && !checkpoint) {
    if (size.value_or(tree->size()) != tree->size() && request.format->needs_checkpoint)
      throw InputError("a {} proof for an earlier size needs that size's --checkpoint",
                       request.format->name);
    checkpoint = *tree->checkpoint();
  }
  if (size && !stored.size &&
      (*size > tree->size() || (*size < tree->size() && tree->held() != nullptr)))
    throw MismatchError("{}: it has {}, not {}", display_name(stored.name),
                        counted(tree->size(), "record"), *size);
  if (size) tree->rewind(*size, request.format->needs_distinct_siblings);
  at_place(display_name(stored.name), [&] {
    const BuiltTree built{tree->state(), tree->size(), checked_root(tree->state())};
    if (stored.expected) hold_to(*stored.expected, built, {stored.spec.has("scheme") || size});
  });

  if (const auto* listed = std::get_if<FileInFolder>(&request.subject);
      listed != nullptr && listed->folder.empty())
    request.subject = at_place(display_name(stored.name),
                               [&] { return record_in_manifest(*tree, listed->path); });
  WantedRecords wanted = proving.begin(spec, std::move(checkpoint), tree);
  proving.check_rows({{stored.name}}, "value");
  proving.finish(*tree, wanted, nullptr);
  if (is_log) signatures.note_if_unchecked(context.events());
}

}  // namespace vkmr
