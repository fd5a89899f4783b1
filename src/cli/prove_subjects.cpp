#include "cli/prove_subjects.hpp"

#include <algorithm>
#include <utility>

#include "base/hex.hpp"
#include "cli/files.hpp"
#include "dataset/folder_records.hpp"
#include "dataset/named_input.hpp"
#include "input/line_error.hpp"
#include "proof/capture.hpp"
#include "proof/stored_proofs.hpp"
#include "proof/whole_tree.hpp"

namespace vkmr::cli {
namespace {

/// Throws if a list that has `size` entries may have no more. The pairs above them are held in
/// memory.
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

ProofSubjects::ProofSubjects(const Options& options, const Scheme& scheme) : options_(options) {
  // These have each record once.
  const ProofFormat format = options.proof_format;
  const bool by_index = format == ProofFormat::txoutproof || format == ProofFormat::claims ||
                        format == ProofFormat::multiproof;
  if (options.indexes_from || !options.indexes.empty()) {
    std::vector<std::uint64_t> indexes =
        options.indexes_from ? listed_indexes(*options.indexes_from) : options.indexes;
    if (by_index) {
      std::sort(indexes.begin(), indexes.end());
      indexes.erase(std::unique(indexes.begin(), indexes.end()), indexes.end());
    }
    indexes_ = std::move(indexes);
  } else if (options.path || options.record || options.record_file || options.records_from) {
    const auto record =
        options.path
            ? GivenRecord{record_of_file(only_file(options), *options.path, options.spec.links)}
            : GivenRecord::of(options);
    sought_ = record ? given_leaf(*record, scheme) : listed_leaves(scheme);
    sought_->by_index = by_index;
  }
}

std::unique_ptr<Prover> ProofSubjects::prover(const CompactRange& start) {
  if (indexes_) return std::make_unique<PathCapture>(start, std::move(*indexes_));
  if (sought_) return std::make_unique<RecordSearch>(start, *std::exchange(sought_, std::nullopt));
  return std::make_unique<WholeTree>(start);
}

std::unique_ptr<ProofList> ProofSubjects::stored_proofs(
    const CheckedTiles& tiles, const std::function<void(const LeafTaker&)>& scan) {
  if (indexes_) return std::make_unique<StoredProofs>(tiles, std::move(*indexes_));
  if (sought_)
    return std::make_unique<StoredProofs>(tiles, *std::exchange(sought_, std::nullopt), scan);
  return std::make_unique<StoredProofs>(tiles);
}

std::unique_ptr<ProofList> ProofSubjects::held_proofs(const HeldTree& tree, const RowLedger* rows) {
  if (options_.address) return of_address(all_proofs_of(tree), *rows, CompactRange(tree.scheme()));
  if (sought_) {
    LeafMatches matches(*sought_, 16 * kMiB);
    for (std::uint64_t row = 0; row < tree.size(); ++row) {
      for (const LeafMatches::Match& match :
           matches.find(row, tree.nodes().subspan(tree.slot_of(row), 1)))
        matches.add(match);
    }
    indexes_.emplace(static_cast<std::size_t>(matches.finish(tree.size())));
    for (std::size_t i = 0; i < indexes_->size(); ++i) (*indexes_)[i] = matches.at(i).index;
  }
  if (!indexes_) return all_proofs_of(tree);
  return std::make_unique<ChosenProofs>(all_proofs_of(tree), std::move(*indexes_));
}

std::unique_ptr<ProofList> ProofSubjects::of_address(std::unique_ptr<ProofList> all,
                                                     const RowLedger& rows,
                                                     const CompactRange& start) const {
  std::vector<std::uint64_t> positions = rows.found();
  if (positions.empty()) {
    throw InputError("none of the {} starts with 0x{}", counted(rows.size(), "row"),
                     to_hex(Bytes(options_.address.value()).last(20)));
  }
  check_not_resumed("index", positions.front(), start);
  for (std::uint64_t& position : positions) position -= start.end();
  return std::make_unique<ChosenProofs>(std::move(all), std::move(positions));
}

SoughtLeaves ProofSubjects::given_leaf(const GivenRecord& record, const Scheme& scheme) {
  SoughtLeaves sought{{record.leaf_of(record.bytes, scheme)}};
  if (!record.types.empty()) return sought;
  // Around hex or base64, white space is ignored anyway.
  if (record.encoding != Encoding::text &&
      (record.is_line || describes_block(record.encoding) || holds_leaves(record.encoding)))
    return sought;
  for (const NearRecord& nearby : near_records(record.bytes)) {
    sought.alternatives.push_back(record.leaf_of(nearby.bytes, scheme));
    differences_.push_back(nearby.difference);
  }
  return sought;
}

SoughtLeaves ProofSubjects::listed_leaves(const Scheme& scheme) {
  const Spec& data = options_.spec;
  const Dataset list{{*options_.records_from},
                     {.scheme = &scheme,
                      .encoding = data.encoding == Encoding::block ? Encoding::txid : data.encoding,
                      .exact = data.exact,
                      .nul_separated = data.nul_separated,
                      .chunk_size = data.chunk_size,
                      .types = data.types,
                      .delimiter = data.delimiter,
                      .decompresses = data.decompresses}};
  SoughtLeaves sought;
  with_records(list, options_, std::nullopt, false, [&](BatchSource& source) {
    std::vector<std::uint64_t> row_lines;
    source.on_rows([&](const Row& row) { row_lines.push_back(row.line); });
    // --header is for the data, so a bad line here must not become a HeaderError.
    const auto next = [&] {
      try {
        return source.next_record(scheme.hasher());
      } catch (const LineError& error) {
        throw InputError("{}", error.what());
      } catch (const HeaderError& error) {
        throw InputError("{}", error.what());
      }
    };
    while (const auto record = next()) {
      check_list_size(sought.leaves.size());
      sought.leaves.push_back(record->leaf ? *record->leaf : scheme.leaf(record->bytes));
      line_numbers_.push_back(data.types.empty() ? source.tally().lines
                                                 : row_lines.at(line_numbers_.size()));
    }
    if (sought.leaves.empty()) throw InputError("it lists no record");
  });
  return sought;
}

void ProofSubjects::explain(const AbsentRecordError& error) const {
  if (!error.alternatives_seen.empty())
    throw NearRecordError(error, differences_[error.alternatives_seen.front()]);
  if (!options_.records_from) throw InputError("{}", error.what());
  const std::size_t more = error.absent.size() - 1;
  throw InputError("{}: line {}: {}{}", display_name(*options_.records_from),
                   line_numbers_[error.absent.front()], error.what(),
                   more > 0 ? formatted(", nor {} of that list", counted(more, "other")) : "");
}

}  // namespace vkmr::cli
