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
};

/// May be empty.
using OnSuspicion = std::function<void(Suspicion)>;

/// Deals with a byte order mark and the header, and lets `consume` take the records. Throws if a
/// file has changed by the time that it returns.
InputChanges read_input(ByteInput input, const InputFormat& format, const OnSuspicion& on_suspicion,
                        const std::function<void(LineSource&)>& consume);

/// Throws InputError if the whole input had fewer lines than the format's header.
void check_header(std::uint64_t skipped_lines, const InputFormat& format);

}  // namespace vkmr
