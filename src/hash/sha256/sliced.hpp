#pragma once

#include <array>
#include <cstring>

#include "hash/sha256/lanes.hpp"

namespace vkmr::sha256 {

/// A core (see batch.hpp) for processors' general instructions: a register holds the same word of
/// every lane. `Isa` has the arithmetic on such a Word, and transposes blocks in and digests out.
template <class Isa>
class Sliced {
  using Word = typename Isa::Word;

 public:
  static constexpr std::size_t kLanes = Isa::kLanes;

  template <std::size_t count>
  struct Words {
    Word at[count];
  };
  using State = Words<kStateWords>;
  using Block = Words<kBlockWords>;

  template <std::size_t count>
  VKMR_INLINE static Words<count> splat(const std::array<std::uint32_t, count>& words) {
    Words<count> result;
    VKMR_UNROLL
    for (std::size_t i = 0; i < count; ++i) result.at[i] = Isa::splat(words[i]);
    return result;
  }

  template <class Source>
  VKMR_INLINE static Block load(const Source* sources) {
    Block block;
    Isa::load(sources, block.at);
    return block;
  }

  template <std::size_t i>
  VKMR_INLINE static void edit(Block& block, std::uint32_t keep, const std::uint32_t* bits) {
    Word word;
    std::memcpy(&word, bits, sizeof(word));
    block.at[i] = Isa::and_or(block.at[i], Isa::splat(keep), word);
  }

  VKMR_INLINE static void put_digest(Block& block, const State& state) {
    VKMR_UNROLL
    for (std::size_t i = 0; i < kStateWords; ++i) block.at[i] = state.at[i];
  }

  /// FIPS 180-4, section 6.2.2. Loops keep the code within the instruction cache, but the first
  /// scheduled words of a padded block stay outside them, where its constants fold.
  template <Content content = Content::message>
  VKMR_INLINE static void compress(State& state, const Block& block) {
    Block ring = block;
    State working = state;
    VKMR_UNROLL
    for (std::size_t t = 0; t < 16; ++t) {
      round(working, t, Isa::add(ring.at[t], Isa::splat(kRoundConstants[t])));
    }
    if constexpr (content == Content::mostly_padding) sixteen_rounds(working, ring, 16);
    VKMR_NO_UNROLL
    for (std::size_t first = content == Content::message ? 16 : 32; first < 64; first += 16) {
      sixteen_rounds(working, ring, first);
    }
    accumulate(state, working);
  }

  VKMR_INLINE static void compress_scheduled(State& state, const RoundWords& rounds) {
    State working = state;
    VKMR_NO_UNROLL
    for (std::size_t first = 0; first < 64; first += 8) {
      VKMR_UNROLL
      for (std::size_t t = 0; t < 8; ++t) round(working, t, Isa::splat(rounds[first + t]));
    }
    accumulate(state, working);
  }

  VKMR_INLINE static void copy_lane(State& to, const State& from, std::size_t lane) {
    constexpr std::size_t kSize = sizeof(std::uint32_t);
    for (std::size_t i = 0; i < kStateWords; ++i) {
      std::memcpy(reinterpret_cast<char*>(&to.at[i]) + lane * kSize,
                  reinterpret_cast<const char*>(&from.at[i]) + lane * kSize, kSize);
    }
  }

  VKMR_INLINE static void store(const State& state, Digest* const* digests) {
    Isa::store(state.at, digests);
  }

  VKMR_INLINE static sha256::State words(const State& state, std::size_t lane) {
    constexpr std::size_t kSize = sizeof(std::uint32_t);
    sha256::State result;
    for (std::size_t i = 0; i < kStateWords; ++i) {
      std::memcpy(&result[i], reinterpret_cast<const char*>(&state.at[i]) + lane * kSize, kSize);
    }
    return result;
  }

 private:
  template <int a, int b, int shift>
  VKMR_INLINE static Word small_sigma(Word x) {
    return Isa::xor3(Isa::template rotate<a>(x), Isa::template rotate<b>(x),
                     Isa::template shift<shift>(x));
  }

  template <int a, int b, int c>
  VKMR_INLINE static Word big_sigma(Word x) {
    return Isa::xor3(Isa::template rotate<a>(x), Isa::template rotate<b>(x),
                     Isa::template rotate<c>(x));
  }

  /// The variables stay where they are, and their names move on by one place each round.
  VKMR_INLINE static void round(State& working, std::size_t t, Word round_word) {
    const std::size_t a = 64 - t;
    Word* const v = working.at;
    Word& d = v[(a + 3) % 8];
    Word& h = v[(a + 7) % 8];
    const Word e = v[(a + 4) % 8];
    const Word t1 =
        Isa::add(Isa::add(Isa::add(h, round_word), Isa::choose(e, v[(a + 5) % 8], v[(a + 6) % 8])),
                 big_sigma<6, 11, 25>(e));
    d = Isa::add(d, t1);
    h = Isa::add(Isa::add(t1, Isa::majority(v[a % 8], v[(a + 1) % 8], v[(a + 2) % 8])),
                 big_sigma<2, 13, 22>(v[a % 8]));
  }

  /// The schedule is a ring of its latest 16 words.
  VKMR_INLINE static void sixteen_rounds(State& working, Block& ring, std::size_t first) {
    Word* const w = ring.at;
    VKMR_UNROLL
    for (std::size_t t = 0; t < 16; ++t) {
      w[t] = Isa::add(Isa::add(w[t], small_sigma<7, 18, 3>(w[(t + 1) % 16])),
                      Isa::add(w[(t + 9) % 16], small_sigma<17, 19, 10>(w[(t + 14) % 16])));
      round(working, t, Isa::add(w[t], Isa::splat(kRoundConstants[first + t])));
    }
  }

  VKMR_INLINE static void accumulate(State& state, const State& working) {
    VKMR_UNROLL
    for (std::size_t i = 0; i < kStateWords; ++i)
      state.at[i] = Isa::add(state.at[i], working.at[i]);
  }
};

}  // namespace vkmr::sha256
