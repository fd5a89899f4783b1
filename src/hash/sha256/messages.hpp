#pragma once

#include <memory>
#include <span>

#include "hash/sha256/stream.hpp"

namespace vkmr::sha256 {

// SHA-256 itself, for files and for the checksums of stored formats. The kernels have reproduced
// known answers.

Digest hash(Bytes message);

Stream start_stream();
/// This stream is slow, and shares no code with the kernels.
std::unique_ptr<LeafStream> start_plain_stream();

/// How many streams are worth hashing side by side.
std::size_t stream_lanes();

/// Gives each of up to stream_lanes() streams its piece, on the kernel that suits their number. All
/// have had whole blocks so far, and the pieces are of one size.
void update_streams(std::span<Stream> streams, std::span<const Bytes> pieces);

}  // namespace vkmr::sha256
