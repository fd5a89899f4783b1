#pragma once

#include <cstdint>
#include <vector>

#include "base/bytes.hpp"
#include "generate/lagged_fibonacci.hpp"
#include "generate/tile.hpp"

namespace vkmr {

/// How far a draw puts one LF from the one before: a line's characters and its own end.
class LineSpacing {
 public:
  /// `max` is at least 2.
  explicit LineSpacing(std::uint64_t max);

  [[nodiscard]] std::uint64_t operator()(std::uint32_t word) const {
    return 2 + lagged_fibonacci::draw_of(word) % lengths_;
  }
  [[nodiscard]] double mean() const { return (lengths_ + 3.0) / 2; }

 private:
  std::uint32_t lengths_;
};

/// Makes one block of random lines without waiting for the blocks before it.
///
/// Each byte has a draw of its own: a character's gives its value, and an LF's the distance to the
/// next LF. So only the chain of LFs depends on earlier blocks. draft() guesses where it starts,
/// and settle() mends the guess. That is quick: either lines are short, and the two chains soon
/// meet and run on together, or they are long, and a block has few.
///
/// A block is itself drafted as kTileLanes stripes side by side, which are mended in the same way.
class LineBlock {
 public:
  struct Ends {
    /// The LFs in the block.
    std::uint64_t count = 0;
    /// Where the first LF after the block is, counted from the block's end.
    std::uint64_t next = 0;
  };

  explicit LineBlock(LineSpacing spacing) : spacing_(spacing) {}

  /// Fills `bytes` from the words that start with `state`.
  void draft(const lagged_fibonacci::State& state, MutableBytes bytes);
  /// Makes the draft right, given the offset of its first LF, which may lie beyond it.
  Ends settle(std::uint64_t first_end);

 private:
  /// The LFs of some bytes, with `next` counted from the start of the block.
  using Chain = Ends;

  void start_stripes(const lagged_fibonacci::State& state, Tile& tile);
  void keep_states(const Tile& tile, std::size_t row);
  /// Moves the LFs before `end` from the chain that starts at `guessed` to that from `real`.
  Chain mend(Chain drafted, std::uint64_t guessed, std::uint64_t real, std::size_t end);
  [[nodiscard]] std::uint32_t word_at(std::uint64_t offset) const;

  LineSpacing spacing_;
  MutableBytes bytes_;
  Chain drafted_;
  std::size_t stripe_size_ = 0;
  lagged_fibonacci::Jump over_stripe_{0};
  /// The state at every so many bytes of the block.
  std::vector<lagged_fibonacci::State> kept_states_;
};

}  // namespace vkmr
