#pragma once

#include <cstdint>
#include <vector>

#include "proof/path_walker.hpp"
#include "proof/prover.hpp"
#include "proof/spool.hpp"

namespace vkmr {

/// Enough for 2^22 leaves.
inline constexpr std::size_t kWholeTreeMemory = 256 * kMiB;

/// Proves every leaf after `start`, in order. It keeps the leaves and hashes the levels above them
/// anew, which takes 64 bytes a leaf; what exceeds `memory_limit` goes to a temporary file.
class WholeTree final : public Prover, private PairSource {
 public:
  explicit WholeTree(const CompactRange& start, std::size_t memory_limit = kWholeTreeMemory);

  [[nodiscard]] bool wants_leaves() const override { return true; }
  void on_leaves(std::uint64_t first, std::span<const Digest> leaves) override;
  [[nodiscard]] std::vector<std::uint64_t> watched(std::uint64_t, std::uint64_t) const override {
    return {};
  }
  void on_pairs(unsigned, std::uint64_t, std::span<const Digest>) override {}

  void prove(const CompactRange& tree, const ProofSink& sink) override;

 private:
  /// The perfect nodes [first, end) of one level, which lie in the spool from `position` on.
  struct Level {
    std::uint64_t position = 0;
    std::uint64_t first = 0;
    std::uint64_t end = 0;
    /// The nodes last read, from index `window_first` on.
    std::uint64_t window_first = 0;
    std::vector<Digest> window;

    [[nodiscard]] std::uint64_t position_of(std::uint64_t index) const {
      return position + (index - first);
    }
  };

  void begin_level(std::uint64_t position);
  void build_levels(std::uint64_t size);
  /// Makes the level's window hold whole pairs from the even index `first` on.
  void load_window(Level& level, std::uint64_t first);
  Pair children(unsigned level, std::uint64_t parent) override;

  CompactRange start_;
  Spool<Digest> spool_;
  std::vector<Level> levels_;
};

}  // namespace vkmr
