#include <immintrin.h>

#include "hash/sha256/batch.hpp"
#include "hash/sha256/interleaved.hpp"

namespace vkmr::sha256 {
namespace {

struct ShaNi {
  using Quad = __m128i;

  /// The instructions want a, b, e, f in the first and c, d, g, h in the second, from the top down.
  struct State {
    Quad first;
    Quad second;
  };

  VKMR_INLINE static Quad quad(const void* bytes) {
    return _mm_loadu_si128(static_cast<const Quad*>(bytes));
  }
  VKMR_INLINE static void store(Quad x, void* bytes) {
    _mm_storeu_si128(static_cast<Quad*>(bytes), x);
  }
  VKMR_INLINE static Quad add(Quad x, Quad y) { return _mm_add_epi32(x, y); }
  VKMR_INLINE static Quad and_or(Quad x, Quad y, Quad z) {
    return _mm_or_si128(_mm_and_si128(x, y), z);
  }
  VKMR_INLINE static Quad swap_bytes(Quad x) {
    return _mm_shuffle_epi8(x, _mm_set_epi64x(kSwapHigh, kSwapLow));
  }

  template <int i>
  VKMR_INLINE static Quad with_word(std::uint32_t others, std::uint32_t word) {
    return _mm_insert_epi32(_mm_set1_epi32(static_cast<int>(others)), static_cast<int>(word), i);
  }

  VKMR_INLINE static Quad swap_neighbours(Quad x) { return _mm_shuffle_epi32(x, 0xb1); }

  VKMR_INLINE static State pack(Quad abcd, Quad efgh) {
    return {swap_neighbours(_mm_unpacklo_epi64(efgh, abcd)),
            swap_neighbours(_mm_unpackhi_epi64(efgh, abcd))};
  }

  VKMR_INLINE static void unpack(const State& state, Quad& abcd, Quad& efgh) {
    abcd = swap_neighbours(_mm_unpackhi_epi64(state.first, state.second));
    efgh = swap_neighbours(_mm_unpacklo_epi64(state.first, state.second));
  }

  VKMR_INLINE static void four_rounds(State& state, Quad round_words) {
    state.second = _mm_sha256rnds2_epu32(state.second, state.first, round_words);
    state.first =
        _mm_sha256rnds2_epu32(state.first, state.second, _mm_shuffle_epi32(round_words, 0x0e));
  }

  VKMR_INLINE static Quad schedule(Quad w0, Quad w4, Quad w8, Quad w12) {
    return _mm_sha256msg2_epu32(add(_mm_sha256msg1_epu32(w0, w4), _mm_alignr_epi8(w12, w8, 4)),
                                w12);
  }
};

}  // namespace

// On Zen 3, four lanes are faster on a core of their own and two on a shared one. Three are close
// to the best on both.
constinit const Kernel kShaNi =
    Batch<Interleaved<ShaNi, 3>>::kernel("sha-ni", Batch<Interleaved<ShaNi, 1>>::stream);

}  // namespace vkmr::sha256
