#include "input/chunks.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/task_group.hpp"

namespace vkmr {
namespace {

/// Keeps the list of tiny chunks from outgrowing their buffer.
constexpr std::uint64_t kMaxChunksPerBatch = 1 << 17;

/// A piece is at least one block of SHA-256, which also leaves room for the chunk's leaf.
constexpr std::size_t kLeastPieceSize = 64;

}  // namespace

void list_chunks(BatchRoom& room, Batch& batch, std::uint64_t chunk_size) {
  std::vector<Extent>& chunks = room.extents;
  chunks.clear();
  for (std::uint32_t at = 0; at < batch.bytes.end; at = chunks.back().end) {
    const std::uint64_t end = std::min<std::uint64_t>(at + chunk_size, batch.bytes.end);
    chunks.push_back({at, static_cast<std::uint32_t>(end)});
  }
  batch.records = chunks;
  batch.tally = {.records = chunks.size(), .lines = chunks.size()};
}

std::uint64_t chunks_per_batch(const BatchRoom& room, std::uint64_t chunk_size) {
  const auto fitting =
      std::clamp<std::uint64_t>(room.buffer.size() / chunk_size, 1, kMaxChunksPerBatch);
  if (room.hasher == nullptr || chunk_size < kKiB) return fitting;
  const std::size_t lanes = room.hasher->lanes();
  return fitting < lanes ? fitting : fitting / lanes * lanes;
}

std::size_t long_chunks_to_take(const BatchRoom& room, std::uint64_t chunk_size,
                                std::uint64_t remaining) {
  if (room.hasher == nullptr || remaining <= room.buffer.size()) return 0;
  const std::size_t lanes = room.hasher->lanes();
  const std::size_t piece_size = room.buffer.size() / lanes;
  if (lanes == 1 || piece_size < kLeastPieceSize || chunk_size <= piece_size) return 0;
  // Near the end, threads with nothing to do would cost more than idle lanes.
  return remaining / chunk_size >= lanes * divide_up(room.readers, 2U) ? lanes : 0;
}

void hash_long_chunks(const Storage& storage, std::uint64_t offset, std::uint64_t chunk_size,
                      std::size_t count, BatchRoom& room, Batch& batch,
                      const std::atomic<bool>& cancelled) {
  const std::size_t piece_size = room.buffer.size() / count / kLeastPieceSize * kLeastPieceSize;
  std::vector<Bytes> pieces;
  std::uint64_t done = 0;
  const auto next_pieces = [&]() -> std::span<const Bytes> {
    if (cancelled) throw Cancelled();
    const auto size =
        static_cast<std::size_t>(std::min<std::uint64_t>(piece_size, chunk_size - done));
    pieces.clear();
    for (std::size_t i = 0; size > 0 && i < count; ++i) {
      const MutableBytes piece = room.buffer.subspan(i * piece_size, size);
      storage.read_at(offset + i * chunk_size + done, piece);
      pieces.emplace_back(piece);
    }
    done += size;
    return pieces;
  };
  std::vector<Digest> leaves(count);
  room.hasher->hash_long_leaves(next_pieces, leaves);

  std::memcpy(room.buffer.data(), leaves.data(), count * sizeof(Digest));
  batch.content = Content::leaves;
  batch.bytes = {0, static_cast<std::uint32_t>(count * sizeof(Digest))};
  list_chunks(room, batch, sizeof(Digest));
  batch.ticket.input_size = count * chunk_size;
}

}  // namespace vkmr
