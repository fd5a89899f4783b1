#include "proof/sorted_pair_proof.hpp"

#include <bit>
#include <deque>

#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {
namespace {

/// Whether a tree of `size` leaves, which is above 0, has a leaf this many steps below its root.
bool has_leaf_at(unsigned depth, Shape shape, std::uint64_t size) {
  if (shape == Shape::array) return depth == floor_log2(size) || depth == tree_height(size);
  // Each bit of the size stands for a perfect subtree, and the largest is nearest to the root.
  for (unsigned larger = 0; size > 0; ++larger, size -= std::bit_floor(size)) {
    if (depth == larger + floor_log2(size) + (std::has_single_bit(size) ? 0 : 1)) return true;
  }
  return false;
}

}  // namespace

Digest multiproof_root(const Scheme& scheme, std::span<const Digest> leaves,
                       std::span<const Digest> hashes, const std::vector<bool>& flags) {
  const auto refuse = [&] {
    return MismatchError("wrong length: {} and {} of the proof do not fit its {}",
                         counted(leaves.size(), "row"), counted(hashes.size(), "step"),
                         counted(flags.size(), "flag"));
  };
  std::deque<Digest> known(leaves.begin(), leaves.end());
  std::size_t used = 0;
  for (const bool takes_known : flags) {
    if (takes_known ? known.size() < 2 : used == hashes.size()) throw refuse();
    known.push_back(scheme.node(known[0], takes_known ? known[1] : hashes[used++]));
    known.erase(known.begin(), known.begin() + (takes_known ? 2 : 1));
  }
  if (known.size() != 1 || used != hashes.size()) throw refuse();
  return known.front();
}

std::vector<unsigned> leaf_depths(const Scheme& scheme, std::uint64_t size, std::size_t leaf_count,
                                  const std::vector<bool>& flags) {
  const auto refuse = [&] {
    return MismatchError("wrong length: no proof for {} of {} has these {}", leaf_count,
                         counted(size, "record"), counted(flags.size(), "step"));
  };
  if (size == 0) throw refuse();
  const unsigned height = tree_height(size);
  // The fewest and the most leaves that a tree with this proof can have.
  std::uint64_t fewest = leaf_count;
  std::uint64_t most = leaf_count;
  // This undoes the steps of multiproof_root(), beginning at the root.
  std::deque<unsigned> depths{0};
  for (std::size_t step = flags.size(); step-- > 0;) {
    const unsigned depth = depths.back() + 1;
    if (depth > height) throw refuse();
    depths.pop_back();
    depths.insert(depths.begin(), flags[step] ? 2 : 1, depth);
    if (flags[step]) continue;
    const std::uint64_t widest = std::uint64_t{1} << (height - depth);
    fewest += scheme.shape == Shape::array ? (widest + 1) / 2 : 1;
    most += widest;
  }
  if (size < fewest || size > most) throw refuse();
  for (const unsigned depth : depths) {
    if (!has_leaf_at(depth, scheme.shape, size)) throw refuse();
  }
  return {depths.begin(), depths.end()};
}

}  // namespace vkmr
