#include "generate/line_block.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "generate/tile.hpp"

namespace vkmr {
namespace {

using lagged_fibonacci::kLongLag;

constexpr std::size_t kWordsPerKeptState = 4 * kTileRows;

/// With a MAX of 2, two chains never meet. But every odd byte is then an LF, so this guess is
/// right.
constexpr std::uint64_t kGuessedFirstEnd = 1;

/// The jumps from a kept state to each of the words before the next kept state.
const std::vector<lagged_fibonacci::Jump>& short_jumps() {
  static const std::vector<lagged_fibonacci::Jump> jumps = [] {
    std::vector<lagged_fibonacci::Jump> all;
    all.reserve(kWordsPerKeptState);
    for (lagged_fibonacci::Jump jump(0); all.size() < kWordsPerKeptState; jump.lengthen_by_one())
      all.push_back(jump);
    return all;
  }();
  return jumps;
}

/// Follows the chain of LFs through the first bytes of each lane. The lanes take turns without a
/// branch, since each step waits for a division.
void put_line_ends(Tile& tile, const std::array<std::size_t, kTileLanes>& sizes,
                   LineSpacing spacing, std::array<LineBlock::Ends, kTileLanes>& ends) {
  for (std::uint64_t any_inside = 1; any_inside != 0;) {
    any_inside = 0;
    for (std::size_t lane = 0; lane < kTileLanes; ++lane) {
      const std::uint64_t next = ends[lane].next;
      const std::uint64_t inside = next < sizes[lane] ? 1 : 0;
      const auto row = static_cast<std::size_t>(std::min<std::uint64_t>(next, kTileRows));
      ends[lane] = {ends[lane].count + inside, next + inside * spacing(tile.words[row][lane])};
      tile.characters[lane][row] = '\n';
      any_inside |= inside;
    }
  }
  for (std::size_t lane = 0; lane < kTileLanes; ++lane) ends[lane].next -= sizes[lane];
}

}  // namespace

// No draw reaches 2^31, so all larger divisors act alike.
LineSpacing::LineSpacing(std::uint64_t max)
    : lengths_(static_cast<std::uint32_t>(std::min(max - 1, std::uint64_t{1} << 31))) {}

void LineBlock::draft(const lagged_fibonacci::State& state, MutableBytes bytes) {
  bytes_ = bytes;
  Tile tile;
  start_stripes(state, tile);
  std::array<Ends, kTileLanes> ends;
  ends.fill({.next = kGuessedFirstEnd});

  for (std::size_t row = 0; row < stripe_size_; row += kTileRows) {
    if (row % kWordsPerKeptState == 0) keep_states(tile, row);
    tile.fill();
    std::array<std::size_t, kTileLanes> sizes{};
    for (std::size_t lane = 0, at = row; lane < kTileLanes && at < bytes.size();
         ++lane, at += stripe_size_) {
      sizes[lane] = std::min(kTileRows, bytes.size() - at);
    }
    put_line_ends(tile, sizes, spacing_, ends);
    for (std::size_t lane = 0; lane < kTileLanes && sizes[lane] > 0; ++lane) {
      std::copy_n(tile.characters[lane].begin(), sizes[lane], &bytes[lane * stripe_size_ + row]);
    }
    std::copy(tile.words.begin() + kTileRows, tile.words.end(), tile.words.begin());
  }

  drafted_ = {.next = kGuessedFirstEnd};
  for (std::size_t lane = 0, at = 0; at < bytes.size(); ++lane, at += stripe_size_) {
    const std::size_t end = std::min(at + stripe_size_, bytes.size());
    drafted_ = mend({drafted_.count + ends[lane].count, end + ends[lane].next},
                    at + kGuessedFirstEnd, drafted_.next, end);
  }
}

void LineBlock::start_stripes(const lagged_fibonacci::State& state, Tile& tile) {
  const std::size_t size = round_up(divide_up(bytes_.size(), kTileLanes), kWordsPerKeptState);
  if (std::exchange(stripe_size_, size) != size) over_stripe_ = lagged_fibonacci::Jump(size);
  kept_states_.resize(kTileLanes * size / kWordsPerKeptState);
  lagged_fibonacci::State start = state;
  for (std::size_t lane = 0; lane < kTileLanes; ++lane, start = over_stripe_(start)) {
    for (std::size_t i = 0; i < kLongLag; ++i) tile.words[i][lane] = start[i];
  }
}

void LineBlock::keep_states(const Tile& tile, std::size_t row) {
  for (std::size_t lane = 0; lane < kTileLanes; ++lane) {
    lagged_fibonacci::State& state = kept_states_[(lane * stripe_size_ + row) / kWordsPerKeptState];
    for (std::size_t i = 0; i < kLongLag; ++i) state[i] = tile.words[i][lane];
  }
}

LineBlock::Ends LineBlock::settle(std::uint64_t first_end) {
  const Chain chain = mend(drafted_, kGuessedFirstEnd, first_end, bytes_.size());
  return {chain.count, chain.next - bytes_.size()};
}

LineBlock::Chain LineBlock::mend(Chain drafted, std::uint64_t guessed, std::uint64_t real,
                                 std::size_t end) {
  while (guessed != real && std::min(guessed, real) < end) {
    if (guessed < real) {
      const std::uint32_t word = word_at(guessed);
      bytes_[guessed] = character_of(word);
      --drafted.count;
      guessed += spacing_(word);
    } else {
      bytes_[real] = '\n';
      ++drafted.count;
      real += spacing_(word_at(real));
    }
  }
  if (guessed != real) drafted.next = real;
  return drafted;
}

std::uint32_t LineBlock::word_at(std::uint64_t offset) const {
  return short_jumps()[offset % kWordsPerKeptState].first_word(
      kept_states_[offset / kWordsPerKeptState]);
}

}  // namespace vkmr
