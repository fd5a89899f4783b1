#pragma once

#include <atomic>
#include <optional>

#include "hash/hasher.hpp"
#include "input/bytes/byte_stream.hpp"
#include "input/format.hpp"

namespace vkmr {

/// The definition of a line or a chunk, a byte at a time. It reads one, which must exist, adds it
/// to `found`, and returns its leaf unless it is skipped. Throws LineError or Cancelled.
std::optional<Digest> read_line_plainly(ByteStream& stream, const InputFormat& format,
                                        const Hasher& hasher, std::uint64_t lines_before,
                                        Tally& found, const std::atomic<bool>& cancelled);

}  // namespace vkmr
