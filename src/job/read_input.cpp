#include "job/read_input.hpp"

#include <utility>

#include "base/text.hpp"

namespace vkmr {

InputChanges read_input(ByteInput input, const InputFormat& format, const OnSuspicion& on_suspicion,
                        const std::function<void(LineSource&)>& consume) {
  const Sniffed sniffed = sniff(input, format);
  if (sniffed.suspicion && on_suspicion) on_suspicion(*sniffed.suspicion);

  LineSource source(std::move(input), format);
  source.input().read_unchanged([&] {
    check_header(source.skip_lines(format.header_lines), format);
    consume(source);
  });
  const Tally tally = source.tally();
  return {sniffed.mark, tally.dropped_crs, tally.lines - tally.records - format.header_lines};
}

void check_header(std::uint64_t skipped_lines, const InputFormat& format) {
  if (skipped_lines < format.header_lines) {
    throw InputError("it has {}, fewer than its header of {}", counted(skipped_lines, "line"),
                     format.header_lines);
  }
}

}  // namespace vkmr
