#include "job/run/held_leaves.hpp"

#include <algorithm>

#include "input/record_source.hpp"

namespace vkmr {
namespace {

CompactRange with_leaves(Engine& engine, CompactRange tree, std::span<const Digest> leaves) {
  const std::vector<std::size_t> sizes(std::min<std::size_t>(leaves.size(), 1 << 20),
                                       sizeof(Digest));
  while (!leaves.empty()) {
    const std::size_t count = std::min(leaves.size(), sizes.size());
    RecordSource source(bytes_of_digests(leaves.first(count)), std::span(sizes).first(count),
                        Encoding::hash);
    tree = engine.run(source, tree).tree;
    leaves = leaves.subspan(count);
  }
  return tree;
}

}  // namespace

CompactRange reduce_held_leaves(Engine& engine, std::span<Digest> leaves, bool sorts) {
  const Scheme& scheme = engine.scheme();
  if (sorts) sort_digests(leaves);
  if (scheme.shape == Shape::levels || leaves.empty())
    return with_leaves(engine, CompactRange(scheme), leaves);

  // An array is a perfect tree in which the last leaves stand one level higher than the first. With
  // sorted pairs it does not matter that this is its mirror image.
  const std::size_t deepest = 2 * (leaves.size() - std::bit_floor(leaves.size()));
  const CompactRange higher = with_leaves(engine, CompactRange(scheme), leaves.subspan(deepest));
  CompactRange lifted(scheme);
  for (const Subtree& subtree : higher.subtrees()) lifted.append(subtree.level + 1, subtree.digest);
  return with_leaves(engine, lifted, leaves.first(deepest));
}

}  // namespace vkmr
