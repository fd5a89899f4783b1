#pragma once

#include <functional>

#include "input/line_source.hpp"
#include "input/sniff.hpp"

namespace vkmr {

/// What was dropped or converted on the way to the records.
struct InputChanges {
  ByteOrderMark mark;
  std::uint64_t dropped_crs = 0;
  std::uint64_t blank_lines = 0;
  /// The lines before typed rows that were skipped without --header.
  std::uint64_t title_lines = 0;
  /// Whether a block commits to witnesses that it does not hold, so that they were not checked.
  bool lacks_witnesses = false;
  /// An archive whose bytes were hashed as they are, though its contents may have been meant.
  std::optional<Compression> still_packed;
  /// How many bytes were read, before any conversion.
  std::uint64_t bytes = 0;
  LeafEvidence leaves = LeafEvidence::none;
};

/// Options that come from a tag, a state or a tree cannot be a slip of the user's.
enum class SpecOrigin { typed, stored };

using RecordConsumer = std::function<void(BatchSource&)>;

/// Deals with a byte order mark and the header, and lets `consume` take the records. Throws if a
/// file has changed by the time that it returns.
InputChanges read_input(ByteInput input, const Spec& spec, const RecordConsumer& consume,
                        SpecOrigin origin = SpecOrigin::typed);

/// Whether an input whose first byte, after its header and white space, is `first` is one JSON text
/// or a block, and not lines.
bool is_one_document(const Spec& spec, std::uint8_t first);

/// The part of read_input() that follows the header of untyped lines. `consume` may get another
/// source than `lines`. Returns InputChanges::lacks_witnesses.
bool read_records(LineSource& lines, const Spec& spec, const RecordConsumer& consume);

/// Throws InputError if the whole input had fewer lines than the spec's header.
void check_header(std::uint64_t skipped_lines, const Spec& spec);

}  // namespace vkmr
