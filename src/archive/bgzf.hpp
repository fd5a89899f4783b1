#pragma once

#include <memory>

#include "input/bytes/byte_source.hpp"

// BGZF, as bgzip and samtools write it, is gzip with many small members. Each states its own size,
// so they can be found without inflating them.

namespace vkmr {

inline constexpr std::size_t kBgzfHeaderSize = 18;

bool starts_as_bgzf(Bytes head);

/// Inflates the members at the start of `archive` side by side. The last of them, and whatever
/// follows it, go through `in_order`, which also judges how the archive ends.
std::unique_ptr<ByteSource> inflate_bgzf(std::unique_ptr<ByteSource> archive, unsigned threads,
                                         const SourceFilter& in_order);

}  // namespace vkmr
