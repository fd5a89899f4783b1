#include "hash/hasher.hpp"

namespace vkmr {

void Hasher::hash_leaves(const std::uint8_t* buffer, std::span<const Extent> records,
                         Digest* leaves) const {
  for (const Extent record : records) *leaves++ = leaf({buffer + record.begin, record.size()});
}

void Hasher::hash_long_leaves(const PieceReader& next_pieces, std::span<Digest> leaves) const {
  std::vector<std::unique_ptr<LeafStream>> streams(leaves.size());
  for (auto& stream : streams) stream = start_leaf();
  for (auto pieces = next_pieces(); !pieces.empty(); pieces = next_pieces()) {
    for (std::size_t i = 0; i < streams.size(); ++i) streams[i]->update(pieces[i]);
  }
  for (std::size_t i = 0; i < streams.size(); ++i) leaves[i] = streams[i]->finish();
}

void Hasher::hash_pairs(std::span<const Digest> children, Digest* parents) const {
  for (std::size_t i = 0; i < children.size() / 2; ++i) {
    parents[i] = node(children[2 * i], children[2 * i + 1]);
  }
}

Digest Hasher::leaf(Bytes record) const {
  const auto stream = start_leaf();
  stream->update(record);
  return stream->finish();
}

}  // namespace vkmr
