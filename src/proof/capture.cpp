#include "proof/capture.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"

namespace vkmr {
namespace {

template <class Sorted>
auto first_from(Sorted& indexes, std::uint64_t index) {
  return std::lower_bound(indexes.begin(), indexes.end(), index);
}

std::vector<std::uint64_t> watched_for_consistency(const CompactRange& start,
                                                   std::uint64_t old_size) {
  require_consistency_proofs(start.scheme());
  if (old_size == 0) return {};
  if (old_size < start.end()) {
    throw InputError("old size {} lies inside the resumed state of {}, which keeps no proofs",
                     old_size, counted(start.end(), "record"));
  }
  return {old_size};
}

}  // namespace

PathCapture::PathCapture(const CompactRange& start, std::vector<std::uint64_t> indexes)
    : requested_(std::move(indexes)), watched_(requested_) {
  std::sort(watched_.begin(), watched_.end());
  watched_.erase(std::unique(watched_.begin(), watched_.end()), watched_.end());
  if (!watched_.empty() && watched_.front() < start.end()) {
    throw InputError("index {} lies inside the resumed state of {}, which keeps no proofs",
                     watched_.front(), counted(start.end(), "record"));
  }
}

std::vector<std::uint64_t> PathCapture::watched(std::uint64_t begin, std::uint64_t end) const {
  return {first_from(watched_, begin), first_from(watched_, end)};
}

void PathCapture::on_pairs(unsigned level, std::uint64_t first, std::span<const Digest> nodes) {
  const std::uint64_t end = (first + nodes.size()) << level;
  // Most calls show nothing that is watched, and need no lock.
  std::unique_lock lock(mutex_, std::defer_lock);
  for (auto leaf = first_from(watched_, first << level); leaf != watched_.end() && *leaf < end;) {
    if (!lock) lock.lock();
    const std::uint64_t parent = *leaf >> (level + 1);
    const auto left = static_cast<std::size_t>(2 * parent - first);
    pairs_[level][parent] = {nodes[left], nodes[left + 1]};
    leaf = first_from(watched_, (parent + 1) << (level + 1));
  }
}

Pair PathCapture::children(unsigned level, std::uint64_t parent) {
  const auto found = pairs_[level].find(parent);
  if (found == pairs_[level].end()) {
    throw DeviceError("the device did not return node {} of level {}", 2 * parent, level);
  }
  return found->second;
}

void PathCapture::prove(const CompactRange& tree, const ProofSink& sink) {
  if (!watched_.empty() && watched_.back() >= tree.end()) {
    throw InputError("index {} is past the end: the tree has {}", watched_.back(),
                     counted(tree.end(), "record"));
  }
  PathWalker walker(tree, *this);
  for (const std::uint64_t index : requested_) sink(walker.prove(index));
}

ConsistencyCapture::ConsistencyCapture(const CompactRange& start, std::uint64_t old_size)
    : old_size_(old_size), capture_(start, watched_for_consistency(start, old_size)) {}

ConsistencyProof ConsistencyCapture::prove(const CompactRange& tree) {
  if (old_size_ > tree.end()) {
    throw InputError("old size {} is past the end: the tree has {}", old_size_,
                     counted(tree.end(), "record"));
  }
  if (old_size_ > 0 && old_size_ < tree.end()) {
    return PathWalker(tree, capture_).prove_consistency(old_size_);
  }
  const Digest old_root = old_size_ == 0 ? CompactRange(tree.scheme()).root() : tree.root();
  return {&tree.scheme(), old_size_, tree.end(), old_root, tree.root()};
}

}  // namespace vkmr
