#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hash/hasher.hpp"
#include "input/batch.hpp"
#include "spec/spec.hpp"

namespace vkmr {

/// The size of the lines in `bytes` that have their separator.
std::size_t whole_lines_in(Bytes bytes, const Framing& framing);

/// Finds the records among `lines` of `buffer`, which end in a separator and have kRecordMargin
/// on either side, and adds them to `tally`. The result lies in `room`, which grows as needed.
/// Throws nul_error() for a NUL that the framing refuses.
std::span<Extent> split_lines(const std::uint8_t* buffer, Extent lines, const Framing& framing,
                              std::vector<Extent>& room, Tally& tally);

}  // namespace vkmr
