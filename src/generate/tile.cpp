#include "generate/tile.hpp"

#include "os/machine.hpp"

// Windows does without AVX2, since g++ misaligns 32-byte vectors on the stack there.
#if defined(__x86_64__) && !defined(_WIN32)
#define VKMR_TILE_HAS_AVX2
#include <immintrin.h>
#endif

namespace vkmr {

#ifdef VKMR_TILE_HAS_AVX2
namespace {

using lagged_fibonacci::kLongLag;

[[gnu::target("avx2")]] __m256i load(const Tile::Row& row) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(row.data()));
}

[[gnu::target("avx2")]] void store(void* to, __m256i vector) {
  _mm256_storeu_si256(static_cast<__m256i*>(to), vector);
}

/// Eight draws, each shrunk below 22440 with the same remainder by 94: the sum of its bytes,
/// weighted by the powers of 256 modulo 94.
[[gnu::target("avx2")]] __m256i shrunk_draws(__m256i words) {
  const __m256i weights = _mm256_set1_epi32(1 | 68 << 8 | 18 << 16 | 2 << 24);
  const __m256i pairs = _mm256_maddubs_epi16(_mm256_srli_epi32(words, 1), weights);
  return _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}

/// Sixteen draws modulo 94.
[[gnu::target("avx2")]] __m256i remainders(__m256i first, __m256i second) {
  const __m256i reciprocal = _mm256_set1_epi16((1 << 21) / 94 + 1);
  const __m256i sums = _mm256_packus_epi32(shrunk_draws(first), shrunk_draws(second));
  const __m256i quotients = _mm256_srli_epi16(_mm256_mulhi_epu16(sums, reciprocal), 21 - 16);
  return _mm256_sub_epi16(sums, _mm256_mullo_epi16(quotients, _mm256_set1_epi16(94)));
}

/// Word i has the characters of lane i in these four rows.
[[gnu::target("avx2")]] __m256i characters_of(const __m256i* rows) {
  const __m256i by_lane = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
  const __m256i by_row =
      _mm256_packus_epi16(remainders(rows[0], rows[1]), remainders(rows[2], rows[3]));
  return _mm256_add_epi8(_mm256_shuffle_epi8(by_row, by_lane), _mm256_set1_epi8(' '));
}

/// Stores 16 characters of each lane, from four of characters_of().
[[gnu::target("avx2")]] void store_characters(const __m256i* quads, Tile& tile, std::size_t row) {
  const __m256i low01 = _mm256_unpacklo_epi32(quads[0], quads[1]);
  const __m256i low23 = _mm256_unpacklo_epi32(quads[2], quads[3]);
  const __m256i high01 = _mm256_unpackhi_epi32(quads[0], quads[1]);
  const __m256i high23 = _mm256_unpackhi_epi32(quads[2], quads[3]);
  const __m256i lanes[4] = {
      _mm256_unpacklo_epi64(low01, low23), _mm256_unpackhi_epi64(low01, low23),
      _mm256_unpacklo_epi64(high01, high23), _mm256_unpackhi_epi64(high01, high23)};
  for (std::size_t lane = 0; lane < 4; ++lane) {
    _mm256_storeu2_m128i(reinterpret_cast<__m128i*>(&tile.characters[lane + 4][row]),
                         reinterpret_cast<__m128i*>(&tile.characters[lane][row]), lanes[lane]);
  }
}

[[gnu::target("avx2")]] void fill_with_vectors(Tile& tile) {
  // The short lag stays in registers: through memory, each row would wait for a recent store.
  __m256i three_back = load(tile.words[kLongLag - 3]);
  __m256i two_back = load(tile.words[kLongLag - 2]);
  __m256i one_back = load(tile.words[kLongLag - 1]);
  for (std::size_t first = 0; first < kTileRows; first += 16) {
    __m256i quads[4];
    for (std::size_t quad = 0; quad < 4; ++quad) {
      __m256i rows[4];
      for (std::size_t i = 0; i < 4; ++i) {
        const std::size_t row = first + 4 * quad + i;
        rows[i] = load(tile.words[row]);
        const __m256i next = _mm256_add_epi32(rows[i], three_back);
        store(&tile.words[row + kLongLag], next);
        three_back = two_back;
        two_back = one_back;
        one_back = next;
      }
      quads[quad] = characters_of(rows);
    }
    store_characters(quads, tile, first);
  }
}

}  // namespace
#endif

void Tile::fill() {
#ifdef VKMR_TILE_HAS_AVX2
  if (os::cpu_features().avx2) return fill_with_vectors(*this);
#endif
  for (std::size_t row = 0; row < kTileRows; ++row) {
    Row next = words[row];
    for (std::size_t lane = 0; lane < kTileLanes; ++lane) {
      next[lane] += words[row + lagged_fibonacci::kLongLag - lagged_fibonacci::kShortLag][lane];
    }
    words[row + lagged_fibonacci::kLongLag] = next;
  }
  for (std::size_t lane = 0; lane < kTileLanes; ++lane) {
    for (std::size_t row = 0; row < kTileRows; ++row)
      characters[lane][row] = character_of(words[row][lane]);
  }
}

}  // namespace vkmr
