#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "proof/path_walker.hpp"
#include "proof/prover.hpp"

namespace vkmr {

/// Keeps the pairs above some leaves and nothing else, in O(leaves x log n) memory.
class PathCapture final : public Prover, public PairSource {
 public:
  /// Proves these indexes, in the order given. Throws InputError for one inside `start`.
  PathCapture(const CompactRange& start, std::vector<std::uint64_t> indexes);

  [[nodiscard]] bool wants_leaves() const override { return false; }
  void on_leaves(std::uint64_t, std::span<const Digest>) override {}
  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t begin,
                                                   std::uint64_t end) const override;
  void on_pairs(unsigned level, std::uint64_t first, std::span<const Digest> nodes) override;

  Pair children(unsigned level, std::uint64_t parent) override;
  void prove(const CompactRange& tree, const ProofSink& sink) override;

 private:
  std::vector<std::uint64_t> requested_;
  /// Ascending.
  std::vector<std::uint64_t> watched_;

  std::mutex mutex_;
  /// By level, then by the parent's index. Paths that meet share the pairs from there up.
  std::array<std::unordered_map<std::uint64_t, Pair>, 64> pairs_;
};

/// Keeps what proves that the finished tree begins with the tree of `old_size` leaves.
class ConsistencyCapture {
 public:
  /// Throws InputError if the scheme has no such proofs, or `start` goes past `old_size`.
  ConsistencyCapture(const CompactRange& start, std::uint64_t old_size);

  TreeObserver& observer() { return capture_; }
  /// Throws InputError if the tree is smaller than the old one.
  ConsistencyProof prove(const CompactRange& tree);

 private:
  std::uint64_t old_size_;
  PathCapture capture_;
};

}  // namespace vkmr
