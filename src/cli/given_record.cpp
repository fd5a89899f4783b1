#include "cli/given_record.hpp"

#include "cli/option_kinds.hpp"
#include "dataset/named_input.hpp"
#include "formats/text_file.hpp"
#include "input/decode.hpp"
#include "input/rows/row_source.hpp"
#include "job/states.hpp"

namespace vkmr::cli {

std::optional<GivenRecord> GivenRecord::of(const Options& options) {
  if (options.record)
    return GivenRecord{
        .bytes = *options.record, .encoding = options.spec.encoding, .types = options.spec.types};
  if (!options.record_file) return std::nullopt;
  constexpr std::size_t kLargestRecordFile = 256 * kMiB;
  GivenRecord record{.encoding = options.spec.encoding, .is_line = false};
  reading(*options.record_file, [&] {
    const ByteInput input = open_input(*options.record_file);
    input.read_unchanged([&] {
      input.stream().read_count(kLargestRecordFile + 1,
                                [&](Bytes piece) { record.bytes += text_of(piece); });
    });
    check_size(record.bytes, kLargestRecordFile, "record file");
  });
  return record;
}

Digest GivenRecord::leaf_of(std::string_view record, const Scheme& scheme) const {
  return at_place(is_line ? "bad --record" : "bad --record-file", [&] {
    const Spec format{.encoding = encoding, .types = types};
    check_spec(format.for_scheme(scheme));
    if (!types.empty()) return scheme.leaf(record_of_row(record, format.for_scheme(scheme)));
    if (is_line) refuse_untyped_rows(format.for_scheme(scheme));
    return is_line ? leaf_of_line(record, encoding, scheme.hasher())
                   : leaf_of_decoded(bytes_of(record), encoding, &scheme.hasher());
  });
}

OptionSpec record_file_option() {
  return text_option("--record-file", "FILE",
                     "The same for a record that is this file, byte for byte",
                     &Options::record_file);
}

}  // namespace vkmr::cli
