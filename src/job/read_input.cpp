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

InputChanges read_input(ByteInput input, const InputFormat& format, const OnSuspicion& on_suspicion,
                        const RecordConsumer& consume) {
  const Sniffed sniffed = sniff(input, format);
  if (sniffed.suspicion && on_suspicion) on_suspicion(*sniffed.suspicion);
  if (!format.types.empty() && on_suspicion &&
      has_row_in_header(input.stream().look_ahead(kHeadSize), format))
    on_suspicion(Suspicion::row_in_header);
  LineSource source(std::move(input), format);
  source.input().read_unchanged([&] {
    check_header(source.skip_lines(format.header_lines), format);
    read_records(source, format, on_suspicion, consume);
  });
  const Tally tally = source.tally();
  return {sniffed.mark, tally.dropped_crs, tally.lines - tally.records - format.header_lines,
          source.progress().done};
}

bool is_one_document(const InputFormat& format, std::uint8_t first) {
  if (format.encoding == Encoding::block) return true;
  return holds_leaves(format.encoding) && format.has_text_lines() &&
         (first == '[' || (first == '{' && format.encoding == Encoding::txid));
}

void read_records(LineSource& lines, const InputFormat& format, const OnSuspicion& on_suspicion,
                  const RecordConsumer& consume) {
  if (!format.types.empty()) {
    RowSource rows(lines.input(), format, lines.tally().lines);
    consume(rows);
    return lines.count_outside_batches(rows.tally());
  }
  if (!holds_leaves(format.encoding) && !holds_transactions(format.encoding)) return consume(lines);
  ByteStream& stream = lines.input().stream();
  const std::string_view head = stream.look_ahead(kHeadSize);
  const std::uint8_t first = trimmed(head).empty() ? 0 : bytes_of(trimmed(head)).front();
  if (!is_one_document(format, first))
    return consume_unless_header(lines, lines_like_header(head, format), consume);

  const bool is_raw = format.encoding == Encoding::block;
  if (!is_raw && first == '[') {
    lines.input().filter([](std::unique_ptr<ByteSource> text) {
      return std::make_unique<ConvertedSource<HashArrayDecoder>>(std::move(text),
                                                                 HashArrayDecoder());
    });
    return consume(lines);
  }
  const BlockRecords block = is_raw ? read_raw_block(stream) : read_block_json(stream);
  if (block.is_stripped && on_suspicion) on_suspicion(Suspicion::stripped_block);
  RecordSource records(bytes_of(block.bytes), block.sizes, format.encoding);
  consume(records);
}

void check_header(std::uint64_t skipped_lines, const InputFormat& format) {
  if (skipped_lines < format.header_lines) {
    throw InputError("it has {}, fewer than its header of {}", counted(skipped_lines, "line"),
                     format.header_lines);
  }
}

}  // namespace vkmr
