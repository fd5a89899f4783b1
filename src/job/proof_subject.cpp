#include "job/proof_subject.hpp"

#include <algorithm>

#include "dataset/named_input.hpp"
#include "os/file_common.hpp"
#include "proof/capture.hpp"
#include "proof/given_record.hpp"

namespace vkmr {
namespace {

/// Throws if a list of `size` entries is full. The pairs above them are held in memory.
void check_list_size(std::size_t size) {
  constexpr std::size_t kLongestList = 1 << 24;
  if (size == kLongestList)
    throw InputError("a list may have at most {} entries; --all proves every record", kLongestList);
}

std::vector<std::uint64_t> listed_indexes(const std::string& list) {
  constexpr std::string_view kSeparators = ", \t";
  std::vector<std::uint64_t> indexes;
  for_each_line(list, [&](std::string_view line, std::uint64_t number) {
    while (!line.empty()) {
      const std::string_view word = line.substr(0, line.find_first_of(kSeparators));
      line.remove_prefix(std::min(word.size() + 1, line.size()));
      if (word.empty()) continue;
      const auto index = parse_unsigned(unquoted(word));
      if (!index || *index > kMaxLeaves)
        throw InputError("line {}: '{}' is not an index", number, excerpt(word));
      check_list_size(indexes.size());
      indexes.push_back(*index);
    }
  });
  if (indexes.empty()) throw InputError("{}: it lists no index", display_name(list));
  return indexes;
}

}  // namespace

bool reads_standard_input(const ProofSubject& subject) {
  if (const auto* list = std::get_if<IndexesFrom>(&subject)) return list->file == kStandardInput;
  if (const auto* list = std::get_if<RecordsFrom>(&subject)) return list->file == kStandardInput;
  const auto* record = std::get_if<GivenRecord>(&subject);
  return record != nullptr && record->is_on_standard_input();
}

WantedRecords::WantedRecords(const ProofSubject& subject, const Spec& spec, bool each_once,
                             const Context& context) {
  if (const auto* indexes = std::get_if<std::vector<std::uint64_t>>(&subject)) indexes_ = *indexes;
  if (const auto* list = std::get_if<IndexesFrom>(&subject)) indexes_ = listed_indexes(list->file);
  if (const auto* record = std::get_if<GivenRecord>(&subject)) seek(*record, spec);
  if (const auto* list = std::get_if<RecordsFrom>(&subject)) {
    list_ = list->file;
    seek_listed(spec, context);
  }
  if (const auto* file = std::get_if<FileInFolder>(&subject)) {
    if (!spec.lists_folders) throw InputError("--path needs -r, or a tree that was saved with -r");
    seek({record_of_file(os::path_below(file->folder, file->path), file->path, spec, context)},
         spec);
  }

  if (sought_) sought_->by_index = each_once;
  if (indexes_ && each_once) {
    std::sort(indexes_->begin(), indexes_->end());
    indexes_->erase(std::unique(indexes_->begin(), indexes_->end()), indexes_->end());
  }
}

std::unique_ptr<Capture> WantedRecords::capture(const CompactRange& start) {
  if (indexes_) return std::make_unique<PathCapture>(start, std::move(*indexes_));
  if (sought_) return std::make_unique<RecordSearch>(start, *std::exchange(sought_, std::nullopt));
  return std::make_unique<WholeTree>(start);
}

std::unique_ptr<Selection> WantedRecords::selection() {
  if (indexes_) return std::make_unique<Selection>(std::move(*indexes_));
  if (sought_) return std::make_unique<Selection>(*std::exchange(sought_, std::nullopt), 16 * kMiB);
  return std::make_unique<Selection>();
}

void WantedRecords::seek(const GivenRecord& record, const Spec& spec) {
  const auto leaf_of = [&](std::string_view bytes) {
    return at_place(record.is_file ? "bad --record-file" : "bad --record",
                    [&] { return leaf_of_given(bytes, !record.is_file, spec).hash; });
  };
  const std::string bytes = record.read();
  sought_.emplace().leaves = {leaf_of(bytes)};

  // A stray line end matters only where the bytes are hashed just as they were given.
  const bool is_as_given = record.is_file
                               ? !describes_block(spec.encoding) && !holds_leaves(spec.encoding)
                               : spec.encoding == Encoding::text && spec.types.empty();
  if (!is_as_given) return;
  for (const NearRecord& nearby : near_records(bytes)) {
    sought_->alternatives.push_back(leaf_of(nearby.bytes));
    differences_.push_back(nearby.difference);
  }
}

void WantedRecords::seek_listed(const Spec& spec, const Context& context) {
  Dataset list{{*list_}, spec.for_one_file().for_given_rows()};
  if (spec.lists_folders) list.spec.chunk_size.reset();
  if (spec.encoding == Encoding::block) list.spec.encoding = Encoding::txid;

  std::vector<Digest>& leaves = sought_.emplace().leaves;
  read_records(list, context, [&](BatchSource& source) {
    std::vector<std::uint64_t> row_lines;
    source.on_rows([&](const Row& row) { row_lines.push_back(row.line); });
    // --header is for the data, so a bad line here must not get the hint to use it.
    const auto next = [&] {
      try {
        return source.next_record(spec.scheme->hasher());
      } catch (const Error& error) {
        throw InputError("{}", error.what());
      }
    };
    while (const auto record = next()) {
      check_list_size(leaves.size());
      leaves.push_back(record->leaf ? *record->leaf : spec.scheme->leaf(record->bytes));
      line_numbers_.push_back(spec.types.empty() ? source.tally().lines
                                                 : row_lines.at(line_numbers_.size()));
    }
    if (leaves.empty()) throw InputError("it lists no record");
  });
}

void WantedRecords::explain(const AbsentRecordError& error) const {
  if (!error.alternatives_seen.empty())
    throw_near_record(error, differences_[error.alternatives_seen.front()]);
  if (!list_) throw InputError("{}", error.what());
  const std::size_t more = error.absent.size() - 1;
  throw InputError("{}: line {}: {}{}", display_name(*list_), line_numbers_[error.absent.front()],
                   error.what(),
                   more > 0 ? formatted(", nor {} of that list", counted(more, "other")) : "");
}

}  // namespace vkmr
