#include "job/diff.hpp"

#include <algorithm>

#include "base/base64.hpp"
#include "base/hex.hpp"
#include "dataset/named_input.hpp"
#include "diff/record_finder.hpp"
#include "formats/folder_files.hpp"
#include "formats/manifest.hpp"
#include "job/run/states.hpp"
#include "job/run/tree_builder.hpp"
#include "job/similar_names.hpp"
#include "job/tree.hpp"

namespace vkmr {
namespace {

/// Tabs stay, since they part the columns of a row.
std::string printable_row(std::string_view row) {
  std::vector<std::string> columns = split(row, "\t");
  for (std::string& column : columns) column = printable(column);
  return joined(columns, "\t");
}

/// Further lines about what a reader of the record cannot see, marked as `diff` marks its remarks.
std::string unseen_in(std::string_view record) {
  std::string remarks;
  if (record.ends_with(' ') || record.ends_with('\t'))
    remarks += "\n\\ It has trailing spaces or tabs";
  if (record.find("\xc2\xa0") != std::string_view::npos ||
      record.find("\xe2\x80\xaf") != std::string_view::npos)
    remarks += "\n\\ It has a no-break space";
  return remarks;
}

std::string text_for_people(const PlainRecord& record, const Spec& spec) {
  if (holds_leaves(spec.encoding) || holds_transactions(spec.encoding)) {
    return spec.scheme->shown(record.leaf ? *record.leaf : spec.scheme->leaf(record.bytes),
                              byte_order(spec.encoding));
  }
  if (record.leaf) return "(a record too long to show)";
  if (spec.lists_folders) return printable(path_in_record(text_of(record.bytes)));
  if (!spec.types.empty()) return printable_row(record.row);
  if (spec.encoding == Encoding::hex) return to_hex(record.bytes);
  if (spec.encoding == Encoding::base64) return to_base64(record.bytes);
  return printable_row(text_of(record.bytes)).append(unseen_in(text_of(record.bytes)));
}

/// Only one side at a time can show its progress.
class EventsWithoutProgress final : public Events {
 public:
  explicit EventsWithoutProgress(Events& events) : events_(events) {}
  void note(std::string_view message) override { events_.note(message); }

 private:
  Events& events_;
};

class DiffSide {
 public:
  /// `older` is the other side, if this is the new one.
  DiffSide(std::vector<std::string> names, const GivenSpec& given, const DiffSide* older)
      : dataset_{std::move(names)} {
    const std::string& first = dataset_.names.front();
    if (first == kStandardInput && os::File::standard_input().version())
      input_position_ = os::File::standard_input().position();
    IdentifiedFile file(first);
    is_folder_ = file.kind() == FileKind::folder;
    if (dataset_.names.size() > 1) refuse_saved_trees(dataset_.names);
    // Any bytes have chunks, and a dump has no exact lines.
    const bool wants_chunks = given.has("chunk-size") || (older != nullptr && older->tree_ &&
                                                          older->tree_->state().spec.chunk_size);
    if (file.kind() == FileKind::url)
      throw with_hint(InputError("{}: it is a URL, not a file", printable(first)),
                      "`vkmr repair --dry-run` compares a copy with a tree at a URL");
    if (file.kind() == FileKind::data || (file.kind() == FileKind::state && wants_chunks) ||
        (file.kind() == FileKind::dump && (wants_chunks || given.has("exact")))) {
      dataset_.opened = std::make_shared<std::optional<ByteInput>>(file.take_input());
    } else if (!is_folder_ && dataset_.names.size() > 1) {
      throw InputError("{}: it is not data, so it cannot be joined to other files",
                       display_name(first));
    } else if (!is_folder_) {
      tree_ = open_tree(file);
    }
  }

  /// Null for data.
  [[nodiscard]] const Tree* tree() const { return tree_.get(); }
  [[nodiscard]] std::string name() const { return display_name(dataset_); }

  /// Whether it is a folder, or a tree that has the paths of one.
  [[nodiscard]] bool has_paths() const {
    if (!tree_) return is_folder_ && dataset_.names.size() == 1;
    return tree_->saved() != nullptr && tree_->saved()->head().manifest;
  }

  /// Needs has_paths(). A folder is hashed into a temporary manifest.
  std::unique_ptr<ExpectedFiles> files(const Spec& spec, const Context& context) {
    if (tree_) return tree_->saved()->files();
    const std::string place = "the temporary folder " + os::temporary_folder();
    ManifestWriter writer(place, manifest_.emplace(os::File::temporary()), spec.chunk_size);
    show_files(spec, context, writer);
    const TreeHead head = writer.finish();
    return std::make_unique<Manifest>(place, *manifest_, head);
  }

  /// Needs has_paths().
  void show_files(const Spec& spec, const Context& context, FileSink& sink) const {
    tree_ ? tree_->saved()->files()->show_to(sink)
          : read_folder_files(dataset_.names.front(), spec, context, sink);
  }

  /// For the chunks of one file, after feed(): what is known of its size.
  [[nodiscard]] ExpectedFile as_file() const {
    const SavedState& state = tree_ ? tree_->state() : fed_.value();
    ExpectedFile file = ExpectedFile::of_chunks(state.range.end(), state.spec.chunk_size.value(),
                                                state.ends_in_short_chunk, state.short_chunk_size);
    file.path = name();
    return file;
  }

  void feed(const Spec& spec, const DiffSide& other, const Context& context, LeafQueue& queue) {
    if (tree_) {
      return tree_->read_leaves(context.reading_threads(),
                                [&](std::uint64_t first, std::span<const Digest> leaves) {
                                  queue.on_level({0, first}, leaves);
                                });
    }
    if (is_folder_ != spec.lists_folders) {
      throw InputError("{}: {}", name(),
                       is_folder_ ? "it is a folder, so both sides need -r"
                                  : "it is not a folder, and the other side is of one");
    }
    dataset_.spec = spec;
    if (other.tree_) dataset_.origin = SpecOrigin::stored;
    TreeBuilder builder([&] { return context.engine_for(*spec.scheme); }, new_state(spec),
                        {.sink = &queue, .stops_at_leaves = true});
    read_records(dataset_, context, [&](BatchSource& source) {
      finder_.read_part(source,
                        [&] { queue.while_reading(source, [&] { builder.append(source); }); });
    });
    fed_ = builder.state();
  }

  /// The records of this side's ranges, if they can be read again. `sum` is that of the Alignment.
  std::unique_ptr<TextSpool> differing_records(Comparison& comparison,
                                               std::uint64_t IndexPair::*side, std::uint64_t sum,
                                               const Context& context) {
    if (!can_read_again()) return nullptr;
    if (input_position_) os::File::standard_input().seek(*input_position_);
    std::uint64_t position = 0;
    const auto next_range = [&]() -> std::optional<IndexRange> {
      while (position < comparison.count) {
        const auto [begin, end] = comparison.at(position++);
        if (begin.*side < end.*side) return IndexRange{begin.*side, end.*side};
      }
      return std::nullopt;
    };

    const Spec& spec = dataset_.spec;
    auto texts = std::make_unique<TextSpool>(16 * kMiB);
    const std::uint64_t found = finder_.read_again(
        [&](const RecordConsumer& consume) {
          read_records(dataset_, context, consume, FolderFiles::only_listed);
        },
        spec, next_range,
        [&](const PlainRecord& record) { texts->push_back(text_for_people(record, spec)); });
    // A folder's files are not hashed again, since only their paths are shown.
    if (found != sum && !is_folder_) at_place(name(), [] { throw ChangedInputError(); });
    return texts;
  }

 private:
  [[nodiscard]] bool can_read_again() const {
    const auto is_file = [&](const std::string& part) {
      return part == kStandardInput ? input_position_.has_value() : os::is_regular_file(part);
    };
    return !tree_ && (is_folder_ || !dataset_.spec.chunk_size) &&
           (is_folder_ || std::all_of(dataset_.names.begin(), dataset_.names.end(), is_file));
  }

  Dataset dataset_;
  bool is_folder_ = false;
  std::unique_ptr<Tree> tree_;
  RecordFinder finder_;
  std::optional<SavedState> fed_;
  std::optional<os::File> manifest_;
  /// Where standard input began, if it is a file.
  std::optional<std::uint64_t> input_position_;
};

Spec spec_to_compare(const GivenSpec& given, const DiffSide& old_side, const DiffSide& new_side) {
  const DiffSide& stored = old_side.tree() != nullptr ? old_side : new_side;
  if (stored.tree() == nullptr) return given.with_defaults();
  Spec spec =
      at_place(stored.name(), [&] { return given.continuing(stored.tree()->state().spec); });
  // Two trees may have had equal records written in two ways, so only their schemes must agree.
  if (const Tree* other = new_side.tree())
    at_place(new_side.name(), [&] { require_scheme(*other->state().spec.scheme, spec.scheme); });
  return spec;
}

/// Whether the records of the two sides mean the same, so that more than their leaves can be
/// compared.
bool have_same_options(const DiffSide& old_side, const DiffSide& new_side) {
  if (old_side.tree() == nullptr || new_side.tree() == nullptr) return true;
  const Spec& one = old_side.tree()->state().spec;
  const Spec& other = new_side.tree()->state().spec;
  return one.chunk_size == other.chunk_size && one.lists_folders == other.lists_folders;
}

FileChanges changes_in_one_file(Comparison& comparison, const DiffSide& old_side,
                                const DiffSide& new_side, std::uint64_t chunk_size) {
  FileChanges changes{.chunk_size = chunk_size};
  if (comparison.count == 0) return changes;
  const ExpectedFile found = new_side.as_file();
  FileChange& file =
      changes.files.emplace_back(FileChange{Change::changed, old_side.as_file(), found.size});
  file.expected.path = found.path;
  for (std::uint64_t position = 0; position < comparison.count; ++position) {
    const auto [begin, end] = comparison.at(position);
    file.add_chunks(begin.in_old, std::max(end.in_old, end.in_new), chunk_size);
  }
  file.note_if_incomplete(chunk_size);
  return changes;
}

/// A mismatch within one side, as from a cross-check, must not say that the sides differ.
template <class Compare>
auto without_mismatches(const Compare& compare_sides) {
  try {
    return compare_sides();
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::mismatch) throw InputError("{}", describe(error));
    throw;
  }
}

}  // namespace

DiffResult diff(const DiffRequest& request, const Context& context) {
  const Inputs& inputs = request.inputs;
  if (!inputs.make_one_tree()) throw InputError("--diff takes one FILE at most, or --concat");
  if ((request.old_name == kStandardInput || request.old_name == "/dev/stdin") &&
      inputs.include_standard_input())
    throw InputError("standard input cannot hold both sides of --diff");

  DiffSide old_side({request.old_name}, inputs.spec, nullptr);
  DiffSide new_side(inputs.datasets(inputs.spec.unchecked()).front().names, inputs.spec, &old_side);
  const Spec spec = spec_to_compare(inputs.spec, old_side, new_side);

  spec.scheme->require_records("differences");

  // A GPU would have to hand back every leaf, and `auto` may show leaves twice.
  EngineChoice choice = context.choice();
  if (lower_case(choice.device) == "auto") choice.device = "cpu";
  if (old_side.tree() != nullptr && new_side.tree() != nullptr &&
      (choice.cross_check || lower_case(choice.device) != "cpu" || choice.tuning.batch_size ||
       choice.tuning.slice_leaves || choice.tuning.reduction))
    throw InputError(
        "both sides are trees, so there is no data for --device, --cross-check or tuning");
  EnginePool engines(choice);
  EventsWithoutProgress without_progress(context.events());
  const Context of_old(engines, new_side.tree() != nullptr ? context.events() : without_progress);
  const Context of_new(engines, context.events());

  const bool is_alike = have_same_options(old_side, new_side);
  if (is_alike && spec.lists_folders && old_side.has_paths() && new_side.has_paths()) {
    FileChanges changes = without_mismatches([&] {
      const std::unique_ptr<ExpectedFiles> expected = old_side.files(spec, of_new);
      FileComparer comparer(*expected, /*is_one_file=*/false);
      new_side.show_files(spec, of_new, comparer);
      return std::move(comparer).finish();
    });
    note_similar_paths(changes, context.events());
    return {.spec = spec, .files = std::move(changes)};
  }

  const bool is_one_file = is_alike && spec.chunk_size && !spec.lists_folders;
  DiffResult result{without_mismatches([&] {
                      return compare(
                          [&](LeafQueue& queue) { old_side.feed(spec, new_side, of_old, queue); },
                          [&](LeafQueue& queue) { new_side.feed(spec, old_side, of_new, queue); },
                          is_one_file ? Pairing::by_position : Pairing::aligned);
                    }),
                    spec};
  Comparison& comparison = result.comparison;
  if (is_one_file)
    result.files = changes_in_one_file(comparison, old_side, new_side, *spec.chunk_size);
  if (request.wants_records && comparison.count > 0) {
    // The first reading has said all that there is to say.
    Events silence;
    const Context again(engines, silence);
    result.old_records = old_side.differing_records(comparison, &IndexPair::in_old,
                                                    comparison.alignment.old_sum, again);
    result.new_records = new_side.differing_records(comparison, &IndexPair::in_new,
                                                    comparison.alignment.new_sum, again);
  }
  if (comparison.alignment.has_lost_step) {
    context.events().warn(
        formatted("the two did not get back in step within {} records, so all the rest is one "
                  "range; parts of it may be equal",
                  kLongestEdit));
  }
  return result;
}

}  // namespace vkmr
