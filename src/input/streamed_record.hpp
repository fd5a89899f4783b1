#pragma once

#include <atomic>
#include <optional>

#include "hash/hasher.hpp"
#include "input/bytes/byte_stream.hpp"
#include "input/tally.hpp"
#include "spec/spec.hpp"

namespace vkmr {

/// Hashes the next line or chunk of `stream`, of any length, and adds it to `tally`. Gives nothing
/// for a skipped line or at the end. Throws LineError, nul_error(), or Cancelled once `cancelled`
/// is set. Without a hasher, the record is only checked.
std::optional<Digest> hash_next_record(ByteStream& stream, const Spec& spec, const Hasher* hasher,
                                       Tally& tally, const std::atomic<bool>& cancelled);

}  // namespace vkmr
