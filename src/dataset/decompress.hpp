#pragma once

#include "input/bytes/byte_input.hpp"

namespace vkmr {

/// If the input is gzip or zstd, it goes on with what that holds. Reading then throws InputError if
/// the archive is cut short or damaged.
void decompress_if_compressed(ByteInput& input);

}  // namespace vkmr
