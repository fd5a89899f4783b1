#include "proof/prover.hpp"

#include <algorithm>

namespace vkmr {

std::uint64_t Selection::count(std::uint64_t size) {
  if (matches_) return matches_->finish(size - first_);
  if (!indexes_) return size - first_;
  if (!indexes_->empty())
    check_in_tree(*std::max_element(indexes_->begin(), indexes_->end()), size);
  return indexes_->size();
}

const InclusionProof& Selection::prove(std::uint64_t position, const PathFinder& paths) {
  if (indexes_) return paths((*indexes_)[static_cast<std::size_t>(position)]);
  if (!matches_) return paths(first_ + position);
  const auto [index, leaf] = matches_->at(position);
  const InclusionProof& proof = paths(index);
  if (proof.leaf != leaf)
    throw DeviceError("the leaf found at index {} is not the one in the tree", index);
  return proof;
}

void check_whole_tree(const CompactRange& start) {
  if (start.begin() > 0) {
    throw InputError("it is a shard from record {}, and a proof needs the whole tree",
                     start.begin());
  }
}

void check_not_resumed(std::string_view noun, std::uint64_t index, const CompactRange& start) {
  if (index < start.end()) {
    throw InputError("{} {} lies inside the resumed state of {}, which keeps no proofs", noun,
                     index, counted(start.end(), "record"));
  }
}

void check_in_tree(std::uint64_t index, std::uint64_t size) {
  if (index >= size) {
    throw InputError("index {} is past the end: the tree has {}", index, counted(size, "record"));
  }
}

void check_consistency_request(const CompactRange& start, std::uint64_t old_size) {
  require_consistency_proofs(start.scheme());
  if (old_size > 0) check_not_resumed("old size", old_size, start);
}

}  // namespace vkmr
