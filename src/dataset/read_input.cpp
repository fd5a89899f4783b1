#include "dataset/read_input.hpp"

#include <utility>

#include "dataset/read_block.hpp"
#include "input/hash_list.hpp"
#include "input/header.hpp"
#include "input/line_error.hpp"
#include "input/record_source.hpp"
#include "input/rows/row_source.hpp"
#include "input/rows/sheet_head.hpp"

namespace vkmr {
namespace {

/// A bad line among the next `likely_header` becomes a HeaderError.
void consume_unless_header(LineSource& lines, std::uint64_t likely_header,
                           const RecordConsumer& consume) {
  const std::uint64_t header = lines.tally().lines + likely_header;
  try {
    consume(lines);
  } catch (const LineError& error) {
    if (likely_header == 0 || error.lines_before() >= header) throw;
    throw HeaderError(error.what(), header);
  }
}

void read_sheet(LineSource& lines, const Spec& spec, const RecordConsumer& consume,
                InputChanges& changes) {
  const SheetLayout layout = read_sheet_head(lines.input().stream(), spec);
  check_header(layout.lines_before, spec);
  changes.title_lines = layout.title_lines;
  RowSource rows(lines.input(), spec, layout);
  consume(rows);
  lines.count_outside_batches({.lines = layout.lines_before});
  lines.count_outside_batches(rows.tally());
}

}  // namespace

InputChanges read_input(ByteInput input, const Spec& spec, const RecordConsumer& consume,
                        SpecOrigin origin) {
  InputChanges changes{.mark = spec.forgiving() ? read_as_text(input) : ByteOrderMark{}};
  LineSource source(std::move(input), spec);
  ByteStream& stream = source.input().stream();
  source.input().read_unchanged([&] {
    std::string_view head = stream.look_ahead(kHeadSize);
    refuse_other_kinds(head, spec);
    if (origin == SpecOrigin::typed) refuse_addresses_as_text(head, spec);
    refuse_data_in_header(head, spec);
    if (spec.decompresses || spec.nul_separated) changes.still_packed = compression_of(head);

    if (!spec.types.empty()) return read_sheet(source, spec, consume, changes);
    check_header(source.skip_lines(spec.header_lines), spec);
    head = stream.look_ahead(kHeadSize);
    changes.leaves = leaf_evidence_in(head, head.size() == kHeadSize, spec);
    changes.lacks_witnesses = read_records(source, spec, consume);
  });
  const Tally tally = source.tally();
  changes.dropped_crs = tally.dropped_crs;
  changes.blank_lines = tally.lines - tally.records - spec.header_lines - changes.title_lines;
  changes.bytes = source.progress().done;
  return changes;
}

bool is_one_document(const Spec& spec, std::uint8_t first) {
  if (spec.encoding == Encoding::block) return true;
  return holds_leaves(spec.encoding) && spec.has_text_lines() &&
         (first == '[' || (first == '{' && spec.encoding == Encoding::txid));
}

bool read_records(LineSource& lines, const Spec& spec, const RecordConsumer& consume) {
  ByteStream& stream = lines.input().stream();
  const bool is_list = holds_leaves(spec.encoding) || holds_transactions(spec.encoding);
  const std::string_view head = is_list ? stream.look_ahead(kHeadSize) : "";
  const std::uint8_t first = trimmed(head).empty() ? 0 : bytes_of(trimmed(head)).front();

  if (!is_one_document(spec, first)) {
    consume_unless_header(lines, lines_like_header(head, spec), consume);
  } else if (spec.encoding != Encoding::block && first == '[') {
    lines.input().filter(lines_of_hash_array);
    consume(lines);
  } else {
    const BlockRecords block =
        spec.encoding == Encoding::block ? read_raw_block(stream) : read_block_json(stream);
    RecordSource records(bytes_of(block.bytes), block.sizes, spec.encoding);
    consume(records);
    return block.is_stripped;
  }
  return false;
}

void check_header(std::uint64_t skipped_lines, const Spec& spec) {
  if (skipped_lines < spec.header_lines) {
    throw InputError("it has {}, fewer than its header of {}", counted(skipped_lines, "line"),
                     spec.header_lines);
  }
}

}  // namespace vkmr
