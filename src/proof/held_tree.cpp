#include "proof/held_tree.hpp"

#include <algorithm>
#include <deque>
#include <tuple>

namespace vkmr {
namespace {

std::size_t parent_slot(std::size_t slot) { return (slot - 1) / 2; }
std::size_t sibling_slot(std::size_t slot) { return slot % 2 == 1 ? slot + 1 : slot - 1; }

}  // namespace

HeldTree::HeldTree(const Scheme& scheme, std::span<const Digest> leaves,
                   std::vector<std::uint64_t> positions)
    : scheme_(scheme), positions_(std::move(positions)) {
  nodes_.reserve(2 * leaves.size() + tree_height(leaves.size()));
  nodes_.resize(is_array() ? 2 * leaves.size() - 1 : leaves.size());
  for (std::size_t row = 0; row < leaves.size(); ++row) nodes_[slot_of(row)] = leaves[row];
  is_array() ? hash_array() : hash_levels();
}

std::size_t HeldTree::slot_of(std::uint64_t row) const {
  const std::uint64_t position = positions_[static_cast<std::size_t>(row)];
  return static_cast<std::size_t>(is_array() ? 2 * size() - 2 - position : position);
}

void HeldTree::hash_array() {
  // Slot s has the children 2s + 1 and 2s + 2.
  for (std::size_t end = positions_.size() - 1; end > 0; end /= 2) {
    const std::size_t begin = end / 2;
    scheme_.hasher().hash_pairs(nodes().subspan(2 * begin + 1, 2 * (end - begin)), &nodes_[begin]);
  }
}

void HeldTree::hash_levels() {
  for (std::size_t width = positions_.size(); width > 1; width = (width + 1) / 2) {
    const std::size_t end = nodes_.size();
    nodes_.resize(end + (width + 1) / 2, scheme_.parent_of_odd(nodes_.back()));
    scheme_.hasher().hash_pairs(nodes().subspan(end - width, width / 2 * 2), &nodes_[end]);
  }
}

void HeldTree::prove(std::uint64_t row, InclusionProof& proof) const {
  std::size_t slot = slot_of(row);
  proof = {&scheme_, size(), row, nodes_[slot], std::move(proof.path), root()};
  proof.path.clear();
  if (is_array()) {
    for (; slot > 0; slot = parent_slot(slot)) proof.path.push_back(nodes_[sibling_slot(slot)]);
    return;
  }
  for (std::size_t first = 0, width = positions_.size(); width > 1;
       first += width, width = (width + 1) / 2, slot /= 2) {
    if ((slot ^ 1) < width) proof.path.push_back(nodes_[first + (slot ^ 1)]);
  }
}

Multiproof HeldTree::prove_together(std::vector<std::uint64_t> rows) const {
  std::sort(rows.begin(), rows.end(),
            [&](std::uint64_t a, std::uint64_t b) { return slot_of(a) > slot_of(b); });
  Multiproof proof{.rows = std::move(rows)};
  std::deque<std::size_t> known;
  for (const std::uint64_t row : proof.rows) known.push_back(slot_of(row));
  while (known.front() > 0) {
    const std::size_t slot = known.front();
    known.pop_front();
    proof.flags.push_back(!known.empty() && known.front() == sibling_slot(slot));
    proof.flags.back() ? known.pop_front() : proof.hashes.push_back(nodes_[sibling_slot(slot)]);
    known.push_back(parent_slot(slot));
  }
  return proof;
}

std::vector<std::uint64_t> positions_of(std::span<const Digest> leaves, bool sorts) {
  struct Entry {
    /// The leaf's first bytes. They decide most comparisons without a look at the whole leaf.
    std::uint64_t start;
    std::size_t row;
  };
  std::vector<Entry> entries(leaves.size());
  for (std::size_t row = 0; row < leaves.size(); ++row)
    entries[row] = {big_endian_number(Bytes(leaves[row]).first(8)), row};
  if (sorts) {
    std::sort(entries.begin(), entries.end(), [&](const Entry& a, const Entry& b) {
      return a.start != b.start ? a.start < b.start
                                : std::tie(leaves[a.row], a.row) < std::tie(leaves[b.row], b.row);
    });
  }
  std::vector<std::uint64_t> positions(leaves.size());
  for (std::size_t position = 0; position < entries.size(); ++position)
    positions[entries[position].row] = position;
  return positions;
}

}  // namespace vkmr
