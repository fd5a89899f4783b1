#include "hash/hasher.hpp"

namespace vkmr {

void Hasher::hash_leaves(const std::uint8_t* buffer, std::span<const Extent> records,
                         Digest* leaves) const {
  for (const Extent record : records) *leaves++ = leaf({buffer + record.begin, record.size()});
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
