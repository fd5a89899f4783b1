#pragma once

#include "input/bytes/byte_input.hpp"

namespace vkmr {

/// Makes an input in gzip or zstd give its unpacked content, and leaves any other alone. Reading
/// throws InputError if the archive is cut short or damaged.
void decompress_if_compressed(ByteInput& input);

}  // namespace vkmr
