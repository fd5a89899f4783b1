#pragma once

#include "hash/digest.hpp"
#include "hash/sha256/lanes.hpp"

namespace vkmr::sha256 {

/// A core (see batch.hpp) for SHA instructions, where a register holds four words of one lane: a
/// Quad. Each instruction waits for the one before, so several lanes take turns to fill the gaps.
template <class Isa, std::size_t lanes>
class Interleaved {
  using Quad = typename Isa::Quad;

 public:
  static constexpr std::size_t kLanes = lanes;

  struct State {
    typename Isa::State of[lanes];
  };
  struct Block {
    Quad of[lanes][4];
  };

  VKMR_INLINE static State splat(const sha256::State& words) {
    State state;
    VKMR_UNROLL
    for (auto& lane : state.of) lane = Isa::pack(Isa::quad(&words[0]), Isa::quad(&words[4]));
    return state;
  }

  VKMR_INLINE static Block splat(const BlockWords& words) {
    Block block;
    VKMR_UNROLL
    for (std::size_t i = 0; i < 4 * lanes; ++i)
      block.of[i / 4][i % 4] = Isa::quad(&words[i % 4 * 4]);
    return block;
  }

  template <class Source>
  VKMR_INLINE static Block load(const Source* sources) {
    Block block;
    VKMR_UNROLL
    for (std::size_t i = 0; i < 4 * lanes; ++i) {
      block.of[i / 4][i % 4] = Isa::swap_bytes(read(sources[i / 4], i % 4 * sizeof(Quad)));
    }
    return block;
  }

  template <std::size_t i>
  VKMR_INLINE static void edit(Block& block, std::uint32_t keep, const std::uint32_t* bits) {
    VKMR_UNROLL
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      Quad& quad = block.of[lane][i / 4];
      quad = Isa::and_or(quad, Isa::template with_word<i % 4>(~0U, keep),
                         Isa::template with_word<i % 4>(0, bits[lane]));
    }
  }

  VKMR_INLINE static void put_digest(Block& block, const State& state) {
    VKMR_UNROLL
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      Isa::unpack(state.of[lane], block.of[lane][0], block.of[lane][1]);
    }
  }

  template <Content = Content::message>
  VKMR_INLINE static void compress(State& state, const Block& block) {
    Block ring = block;
    State working = state;
    VKMR_UNROLL
    for (std::size_t step = 0; step < 16; ++step) {
      VKMR_UNROLL
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        Quad* const w = ring.of[lane];
        Isa::four_rounds(working.of[lane],
                         Isa::add(w[step % 4], Isa::quad(&kRoundConstants[4 * step])));
        if (step < 12) {
          w[step % 4] =
              Isa::schedule(w[step % 4], w[(step + 1) % 4], w[(step + 2) % 4], w[(step + 3) % 4]);
        }
      }
    }
    accumulate(state, working);
  }

  VKMR_INLINE static void compress_scheduled(State& state, const RoundWords& rounds) {
    State working = state;
    VKMR_UNROLL
    for (std::size_t step = 0; step < 16; ++step) {
      VKMR_UNROLL
      for (auto& lane : working.of) Isa::four_rounds(lane, Isa::quad(&rounds[4 * step]));
    }
    accumulate(state, working);
  }

  VKMR_INLINE static void copy_lane(State& to, const State& from, std::size_t lane) {
    to.of[lane] = from.of[lane];
  }

  VKMR_INLINE static void store(const State& state, Digest* const* digests) {
    VKMR_UNROLL
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      Quad abcd;
      Quad efgh;
      Isa::unpack(state.of[lane], abcd, efgh);
      Isa::store(Isa::swap_bytes(abcd), digests[lane]->data());
      Isa::store(Isa::swap_bytes(efgh), digests[lane]->data() + sizeof(Quad));
    }
  }

  VKMR_INLINE static sha256::State words(const State& state, std::size_t lane) {
    Quad abcd;
    Quad efgh;
    Isa::unpack(state.of[lane], abcd, efgh);
    sha256::State result;
    Isa::store(abcd, &result[0]);
    Isa::store(efgh, &result[4]);
    return result;
  }

 private:
  VKMR_INLINE static Quad read(const std::uint8_t* bytes, std::size_t offset) {
    return Isa::quad(bytes + offset);
  }

  VKMR_INLINE static Quad read(PartialBlock block, std::size_t offset) {
    return Isa::and_or(read(block.bytes, offset), read(&kKeep[block.spare], offset),
                       read(&kMark[block.spare], offset));
  }

  VKMR_INLINE static void accumulate(State& state, const State& working) {
    VKMR_UNROLL
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      state.of[lane] = {Isa::add(state.of[lane].first, working.of[lane].first),
                        Isa::add(state.of[lane].second, working.of[lane].second)};
    }
  }
};

}  // namespace vkmr::sha256
