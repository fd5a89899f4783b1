#include "job/read_input.hpp"

#include <utility>

#include "input/bytes/converted_source.hpp"
#include "input/hash_list.hpp"
#include "input/line_error.hpp"
#include "input/record_source.hpp"
#include "input/rows/row_source.hpp"
#include "job/read_block.hpp"

namespace vkmr {
namespace {

/// A bad line among the next `likely_header` becomes a HeaderError.
void consume_unless_header(LineSource& lines, std::uint64_t likely_header,
                           const RecordConsumer& consume) {
  const std::uint64_t header = lines.tally().lines + likely_header;
  try {
    consume(lines);
  } catch (const LineError& error) {
    if (error.lines_before() >= header) throw;
    throw HeaderError(error.what(), header);
  }
}

}  // namespace

InputChanges read_input(ByteInput input, const Spec& spec, const OnSuspicion& on_suspicion,
                        const RecordConsumer& consume) {
  const Sniffed sniffed = sniff(input, spec);
  if (sniffed.suspicion && on_suspicion) on_suspicion(*sniffed.suspicion);
  if (!spec.types.empty() && on_suspicion &&
      has_row_in_header(input.stream().look_ahead(kHeadSize), spec))
    on_suspicion(Suspicion::row_in_header);
  LineSource source(std::move(input), spec);
  source.input().read_unchanged([&] {
    check_header(source.skip_lines(spec.header_lines), spec);
    read_records(source, spec, on_suspicion, consume);
  });
  const Tally tally = source.tally();
  return {sniffed.mark, tally.dropped_crs, tally.lines - tally.records - spec.header_lines,
          source.progress().done};
}

bool is_one_document(const Spec& spec, std::uint8_t first) {
  if (spec.encoding == Encoding::block) return true;
  return holds_leaves(spec.encoding) && spec.has_text_lines() &&
         (first == '[' || (first == '{' && spec.encoding == Encoding::txid));
}

void read_records(LineSource& lines, const Spec& spec, const OnSuspicion& on_suspicion,
                  const RecordConsumer& consume) {
  if (!spec.types.empty()) {
    RowSource rows(lines.input(), spec, lines.tally().lines);
    consume(rows);
    return lines.count_outside_batches(rows.tally());
  }
  if (!holds_leaves(spec.encoding) && !holds_transactions(spec.encoding)) return consume(lines);
  ByteStream& stream = lines.input().stream();
  const std::string_view head = stream.look_ahead(kHeadSize);
  const std::uint8_t first = trimmed(head).empty() ? 0 : bytes_of(trimmed(head)).front();
  if (!is_one_document(spec, first))
    return consume_unless_header(lines, lines_like_header(head, spec), consume);

  const bool is_raw = spec.encoding == Encoding::block;
  if (!is_raw && first == '[') {
    lines.input().filter([](std::unique_ptr<ByteSource> text) {
      return std::make_unique<ConvertedSource<HashArrayDecoder>>(std::move(text),
                                                                 HashArrayDecoder());
    });
    return consume(lines);
  }
  const BlockRecords block = is_raw ? read_raw_block(stream) : read_block_json(stream);
  if (block.is_stripped && on_suspicion) on_suspicion(Suspicion::stripped_block);
  RecordSource records(bytes_of(block.bytes), block.sizes, spec.encoding);
  consume(records);
}

void check_header(std::uint64_t skipped_lines, const Spec& spec) {
  if (skipped_lines < spec.header_lines) {
    throw InputError("it has {}, fewer than its header of {}", counted(skipped_lines, "line"),
                     spec.header_lines);
  }
}

}  // namespace vkmr
