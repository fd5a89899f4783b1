#pragma once

#include <functional>

#include "generate/random_lines.hpp"
#include "input/bytes/byte_input.hpp"

namespace vkmr::bench {

/// Writes the lines into a pipe as `rndm` does, and lets `read` take them from the other end.
/// Whatever `read` leaves is dropped by a bare read loop. Returns the seconds that all this took.
double time_pipe(const RandomLines& lines, const std::function<void(ByteInput)>& read);

}  // namespace vkmr::bench
