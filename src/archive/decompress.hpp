#pragma once

#include <optional>
#include <string>

#include "input/bytes/byte_input.hpp"

namespace vkmr {

/// Makes an input in gzip or zstd give its unpacked content, and leaves any other alone. Reading
/// throws InputError if the archive is cut short or damaged. With `most_threads` at 1, the threads
/// that read the input also unpack it.
void decompress_if_compressed(ByteInput& input, std::optional<unsigned> most_threads = {});

/// Whether the regular file is an archive that only one thread can unpack.
bool is_serial_archive(const std::string& path);

}  // namespace vkmr
