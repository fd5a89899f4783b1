#include "cli/diff_side.hpp"
#include "base/base64.hpp"
#include "base/hex.hpp"
#include "cli/files.hpp"
#include "dataset/folder_records.hpp"
#include "dataset/named_input.hpp"
#include "os/process.hpp"
#include "schemes/table.hpp"

namespace vkmr::cli {
namespace {

/// Tabs stay, since they part the columns of a row.
std::string printable_row(std::string_view row) {
  std::vector<std::string> columns = split(row, "\t");
  for (std::string& column : columns) column = printable(column);
  return joined(columns, "\t");
}

std::string text_for_people(const PlainRecord& record, const Scheme& scheme, const Spec& format) {
  if (holds_leaves(format.encoding) || holds_transactions(format.encoding))
    return scheme.shown(record.leaf ? *record.leaf : scheme.leaf(record.bytes),
                        byte_order(format.encoding));
  if (record.leaf) return "(a record too long to show)";
  if (format.lists_folders) return printable(path_in_record(text_of(record.bytes)));
  if (!format.types.empty()) return printable_row(record.row);
  if (format.encoding == Encoding::hex) return to_hex(record.bytes);
  return format.encoding == Encoding::base64 ? to_base64(record.bytes)
                                             : printable_row(text_of(record.bytes));
}

}  // namespace

DiffSide::DiffSide(std::vector<std::string> names) : dataset_{std::move(names)} {
  const std::string& first = dataset_.names.front();
  if (first == kStandardInput && os::File::standard_input().version())
    input_position_ = os::File::standard_input().position();
  std::optional<ByteInput> input;
  std::string_view start;
  reading(first, [&] {
    if (first != kStandardInput && os::kind_at(first) == os::EntryKind::folder) return;
    start = input.emplace(open_input(first)).stream().look_ahead(kTreeHeadSize);
    if (claims_to_be_state(start))
      throw InputError("it is a state, which has no leaves to compare; --save-tree keeps them");
    if (claims_to_be_tree(start) && dataset_.names.size() > 1)
      throw InputError("it is a saved tree, not data");
  });
  if (dataset_.names.size() > 1) refuse_saved_trees(dataset_.names);
  const bool is_file = first != kStandardInput && os::is_regular_file(first);
  if (claims_to_be_tree(start)) {
    tree_ = is_file ? SavedTree::open(first) : SavedTree::copy_of(name(), input->stream());
  } else if (!is_file && input) {
    dataset_.opened = std::make_shared<std::optional<ByteInput>>(std::move(input));
  }
}

void DiffSide::feed(TreeRunner& runner, bool shows_progress, LeafQueue& queue) {
  const Options& options = runner.options();
  if (tree_) {
    return tree_->tiles().for_all_leaves(tree_->head().size, reading_threads(options),
                                         [&](std::uint64_t first, std::span<const Digest> leaves) {
                                           queue.on_level({0, first}, leaves);
                                         });
  }
  dataset_.spec = options.spec.for_scheme(runner.start().range.scheme());
  const std::string& first = dataset_.names.front();
  const bool is_folder = first != kStandardInput && os::kind_at(first) == os::EntryKind::folder;
  if (is_folder != options.spec.lists_folders) {
    throw InputError("{}: {}", name(),
                     is_folder ? "it is a folder, so both sides need -r"
                               : "it is not a folder, and the other side is of one");
  }
  data_.emplace(dataset_.spec);
  with_records(dataset_, options, file_hashing(options.engine), !shows_progress,
               [&](BatchSource& source) { data_->hash_part(source, *runner.engine(), queue); });
}

bool DiffSide::can_read_again() const {
  if (!data_ || dataset_.spec.chunk_size) return false;
  return dataset_.spec.lists_folders ||
         std::all_of(dataset_.names.begin(), dataset_.names.end(), [&](const std::string& part) {
           return part == kStandardInput ? input_position_.has_value() : os::is_regular_file(part);
         });
}

bool DiffSide::read_texts(const Options& options, const DataSide::NextRange& next_range,
                          std::uint64_t sum, const std::function<void(std::string_view)>& take) {
  if (!can_read_again()) return false;
  if (input_position_) os::File::standard_input().seek(*input_position_);
  // The first reading has said all that there is to say.
  Options silent = options;
  silent.status = true;
  const Spec& format = dataset_.spec;
  const Scheme& scheme = options.scheme != nullptr ? *options.scheme : default_scheme();
  const std::uint64_t found = data_->reread(
      [&](const RecordConsumer& consume) {
        with_records(dataset_, silent, std::nullopt, true, consume);
      },
      next_range,
      [&](const PlainRecord& record) { take(text_for_people(record, scheme, format)); });
  // A folder's files are not hashed again, since only their paths are shown.
  if (found != sum && !format.lists_folders) at_place(name(), [] { throw ChangedInputError(); });
  return true;
}

}  // namespace vkmr::cli
