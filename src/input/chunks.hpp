#pragma once

#include <atomic>

#include "input/batch.hpp"
#include "input/bytes/byte_source.hpp"

namespace vkmr {

/// Cuts the batch's bytes into records.
void list_chunks(BatchRoom& room, Batch& batch, std::uint64_t chunk_size);

/// How many chunks a batch takes. It is at least one, even if one does not fit the buffer.
std::uint64_t chunks_per_batch(const BatchRoom& room, std::uint64_t chunk_size);

// A file's chunks may be too long for a batch to hold one for each of the hasher's lanes. They are
// then read in turns, a piece of each, and the batch gets their leaves.

/// How many of the next chunks to hash in that way, with `remaining` bytes left. It may be 0.
std::size_t long_chunks_to_take(const BatchRoom& room, std::uint64_t chunk_size,
                                std::uint64_t remaining);

/// Fills the batch from `count` whole chunks at `offset`. Throws Cancelled once `cancelled` is set.
void hash_long_chunks(const Storage& storage, std::uint64_t offset, std::uint64_t chunk_size,
                      std::size_t count, BatchRoom& room, Batch& batch,
                      const std::atomic<bool>& cancelled);

}  // namespace vkmr
