#include "job/run/growing_tree.hpp"

#include <utility>

#include "archive/decompress.hpp"
#include "formats/proof_formats.hpp"
#include "formats/tree_file.hpp"
#include "input/record_source.hpp"

namespace vkmr {

TreeStart TreeStart::empty(const GivenSpec& given, std::uint64_t first_index) {
  Spec spec = given.with_defaults();
  if (spec.lists_folders || spec.scheme->blocks)
    throw InputError("these options are for the root of a path, and not for a tree of records");
  if (first_index > 0) require_streaming(spec);
  return {new_state(spec, within(first_index, 0, kMaxLeaves)), std::move(spec)};
}

TreeStart TreeStart::resumed(SavedState state, GivenSpec given) {
  // What described the earlier input says nothing about the next.
  if (!given.has("header")) given.set("header", "0");
  Spec spec = continue_state(state, given);
  spec.decompresses = given.has("decompress");
  return {std::move(state), std::move(spec)};
}

TreeStart TreeStart::opened(const std::string& path, const GivenSpec& given) {
  const std::shared_ptr<const SavedTree> saved = SavedTree::open(path);
  TreeStart start = at_place(path, [&] { return resumed(saved->state(), given); });
  // The file keeps its options even if it has no records yet.
  if (const SpecOption* option = first_difference(saved->head().spec, start.spec))
    throw InputError("{}: it was saved {}", printable(path),
                     describe_option(*option, saved->head().spec));
  start.saved = saved;
  return start;
}

GrowingTree::GrowingTree(TreeBuilder::EngineGetter engine, TreeStart start, bool keeps_leaves)
    : engine_(std::move(engine)),
      spec_(std::move(start.spec)),
      start_(start.state.range),
      saved_(std::move(start.saved)),
      state_(std::move(start.state)),
      keeps_leaves_(keeps_leaves) {
  if (saved_) last_file_ = {os::canonical_path(saved_->name()), start_};
  if (spec_.holds_all_leaves()) {
    all_leaves_ = std::make_unique<HeldLeaves>();
  } else if (keeps_leaves) {
    store_ = std::make_unique<WholeTree>(start_);
  }
}

void GrowingTree::begin_appending() {
  if (spec_.lists_folders) throw InputError("nothing can be appended to the tree of a folder");
  results_.reset();
}

void GrowingTree::write(Bytes bytes) {
  if (spec_.decompresses) throw InputError("an archive cannot be written in pieces");
  begin_appending();
  append_held();
  if (sheet_has_added_rows_) end_written_input();
  if (!spec_.types.empty()) {
    sheet_ += text_of(bytes);
    return;
  }
  if (!written_) written_.emplace(spec_);
  written_->push(bytes, appending_to(state_));
}

void GrowingTree::add(Bytes bytes, std::span<const std::size_t> sizes) {
  begin_appending();
  if (spec_.types.empty()) {
    end_written_input();
    return add_encoded(bytes, sizes);
  }
  for (std::size_t i = 0; i < sizes.size(); bytes = bytes.subspan(sizes[i++])) {
    CsvReader& reader = reader_of_next_row();
    take_row(at_place(formatted("row {}", i + 1),
                      [&] { return reader.take_text(text_of(bytes.first(sizes[i]))); }));
  }
}

void GrowingTree::add_row(Cells cells) {
  begin_appending();
  CsvReader* reader = nullptr;
  fail_tree_on_error([&] { reader = &reader_of_next_row(); });
  const Row row = reader->take_cells(std::move(cells));
  fail_tree_on_error([&] { take_row(row); });
}

void GrowingTree::read(os::File file, std::optional<unsigned> most_threads) {
  begin_appending();
  append_held();
  end_written_input();
  ByteInput input(std::move(file));
  if (spec_.decompresses) decompress_if_compressed(input, most_threads);
  read_into(state_, std::move(input), spec_);
}

std::uint64_t GrowingTree::pending_bytes() const {
  const bool has_root = results_ && results_->root;
  return (results_ ? 0 : held_bytes_.size() + sheet_.size()) +
         (all_leaves_ && !has_root ? next_index() * sizeof(Digest) : 0);
}

GrowingTree::Results& GrowingTree::results() {
  fail_tree_on_error([&] {
    append_held();
    if (written_ && !results_) written_->flush(appending_to(state_));
  });
  if (results_) return *results_;
  // The store gets the leaf of an unfinished record too. The finished record's leaf replaces it.
  SavedState so_far = state_;
  if (written_) PushedBytes(*written_).finish(appending_to(so_far));
  read_sheet_into(so_far);
  refuse_repeated_transactions(so_far);
  return results_.emplace(Results{std::move(so_far)});
}

Digest GrowingTree::root() {
  Results& so_far = results();
  if (!all_leaves_) return in_order(checked_root(so_far.state, engine_().get()), state_.order());
  if (!so_far.root) {
    const std::span<const Digest> all = all_leaves_->all().first(static_cast<std::size_t>(size()));
    std::vector<Digest> leaves(all.begin(), all.end());
    so_far.root = reduce_held_leaves(*engine_(), leaves, spec_.sorts()).root();
  }
  return *so_far.root;
}

const SavedState& GrowingTree::state() {
  require_streaming(spec_);
  return results().state;
}

GrowingTree::Results& GrowingTree::results_with_leaves() {
  if (!keeps_leaves_)
    throw InputError(
        "this tree was made without keeping its leaves, so it has no proofs and cannot be saved");
  check_whole_tree(start_);
  Results& so_far = results();
  if (store_ && !so_far.nodes) {
    so_far.nodes = [this, added = store_->nodes(),
                    saved = saved_ ? saved_->tiles().nodes() : nullptr](NodeId id) {
      return saved && id.index < start_.end() >> id.level ? saved(id) : added(id);
    };
  }
  return so_far;
}

InclusionProof GrowingTree::path_of(std::uint64_t index) {
  Results& so_far = results_with_leaves();
  if (!saved_) check_not_resumed("index", index, start_);
  check_in_tree(index, size());
  if (store_)
    return paths_through(so_far.state.range, [&](NodeId id) { return so_far.nodes(id); })(index);

  if (!so_far.held) {
    const std::span<const Digest> leaves =
        all_leaves_->all().first(static_cast<std::size_t>(size()));
    so_far.held =
        std::make_unique<HeldTree>(*spec_.scheme, leaves, positions_of(leaves, spec_.sorts()));
  }
  if (so_far.held->root() != root())
    throw DeviceError("the hashes kept for proofs do not lead to the root");
  InclusionProof proof;
  so_far.held->prove(index, proof);
  return proof;
}

std::string GrowingTree::prove(std::uint64_t index) {
  const InclusionProof proof = path_of(index);
  std::optional<RowValues> values;
  if (!spec_.types.empty() && index >= start_.end())
    values.emplace(RowTypes(spec_.types), index)
        .add(rows_.at(static_cast<std::size_t>(index - start_.end())));
  std::string line;
  make_proof_writer(
      json_format(),
      {.spec = {spec_.scheme}, .order = state_.order(), .values = values ? &*values : nullptr})
      ->write(proof, line);
  return line;
}

std::string GrowingTree::prove_consistency(std::uint64_t old_size) {
  Results& so_far = results_with_leaves();
  check_consistency_request(saved_ ? CompactRange(start_.scheme()) : start_, old_size);
  return json_format().write_consistency(
      vkmr::prove_consistency(
          so_far.state.range, [&](NodeId id) { return so_far.nodes(id); }, old_size),
      state_.order());
}

void GrowingTree::save(const std::string& path) {
  require_streaming(spec_);
  const SavedState& state = results_with_leaves().state;
  if (!saved_ && start_.end() > 0)
    throw InputError("this tree began as a state, which has no leaves to save");
  if (spec_.lists_folders)
    throw InputError("a folder's tree would lose its paths, so copy its file instead");
  TreeFile file(path, [] {});
  const std::string name = os::canonical_path(path);
  if (last_file_ && last_file_->first == name && file.has_lock() &&
      SavedTree::open(path)->state().range != last_file_->second)
    throw InputError("{}: something else has changed it meanwhile, so it is not replaced",
                     printable(path));
  store_->show_to(file.begin(saved_.get(), state.spec, /*was_opened_earlier=*/true),
                  state.range.end());
  file.prepare(state);
  do {
    file.lock();
  } while (!file.save(state, [] {}));
  last_file_ = {name, state.range};
}

void GrowingTree::fail_tree_on_error(const std::function<void()>& action) {
  if (failure_) std::rethrow_exception(failure_);
  try {
    action();
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

void GrowingTree::fail_tree() {
  failure_ =
      std::make_exception_ptr(InputError("an earlier call has failed, so this tree lacks records"));
}

RecordConsumer GrowingTree::appending_to(SavedState& state) {
  return [this, &state](BatchSource& source) {
    LevelSink* const sink = all_leaves_ ? static_cast<LevelSink*>(all_leaves_.get()) : store_.get();
    TreeBuilder builder(engine_, state, {.sink = sink, .stops_at_leaves = all_leaves_ != nullptr});
    builder.append(source);
    state = builder.state();
  };
}

void GrowingTree::read_into(SavedState& state, ByteInput input, const Spec& spec) {
  read_input(std::move(input), spec, [&](BatchSource& source) {
    if (keeps_leaves_ && !spec.types.empty()) {
      rows_.resize(static_cast<std::size_t>(state.range.end() - start_.end()));
      source.on_rows([this](const Row& row) { rows_.push_back(row.cells); });
    }
    appending_to(state)(source);
  });
}

void GrowingTree::read_sheet_into(SavedState& state) {
  if (sheet_.empty()) return;
  read_into(state, ByteInput(memory_storage(bytes_of(sheet_))),
            sheet_has_added_rows_ ? Spec{.scheme = spec_.scheme, .types = spec_.types} : spec_);
}

void GrowingTree::end_written_input() {
  if (written_) written_->finish(appending_to(state_));
  written_.reset();
  read_sheet_into(state_);
  sheet_.clear();
  sheet_has_added_rows_ = false;
}

CsvReader& GrowingTree::reader_of_next_row() {
  if (!sheet_has_added_rows_) end_written_input();
  if (!row_reader_) row_reader_ = std::make_unique<CsvReader>(spec_, SheetLayout());
  row_reader_->number_rows_from(next_index());
  return *row_reader_;
}

void GrowingTree::take_row(const Row& row) {
  if (!spec_.scheme->fixed_types.empty()) {
    sheet_ += formatted("{},{}\n", row.cells[1], row.cells[2]);
    sheet_has_added_rows_ = true;
    return;
  }
  if (keeps_leaves_) rows_.push_back(row.cells);
  const std::size_t size = row.record.size();
  add_encoded(row.record, {&size, 1});
}

void GrowingTree::add_encoded(Bytes bytes, std::span<const std::size_t> sizes) {
  const std::size_t count = held_sizes_.size() + sizes.size();
  if (held_bytes_.size() + bytes.size() + count * sizeof(std::size_t) >= kGatheredBytes) {
    append_held();
    return append_whole(bytes, sizes);
  }
  held_bytes_.insert(held_bytes_.end(), bytes.begin(), bytes.end());
  held_sizes_.insert(held_sizes_.end(), sizes.begin(), sizes.end());
}

void GrowingTree::append_whole(Bytes bytes, std::span<const std::size_t> sizes) {
  RecordSource source(bytes, sizes, spec_.encoding);
  // An error then gives the record's number in the tree.
  source.count_outside_batches({.lines = state_.range.end()});
  appending_to(state_)(source);
}

void GrowingTree::append_held() {
  if (held_sizes_.empty()) return;
  append_whole(held_bytes_, held_sizes_);
  held_bytes_.clear();
  held_sizes_.clear();
}

}  // namespace vkmr
