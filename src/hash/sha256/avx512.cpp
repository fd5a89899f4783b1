#if defined(__GNUC__) && !defined(__clang__)
// GCC 12 warns about the operands that its own intrinsics leave undefined.
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include <immintrin.h>

#include "hash/sha256/batch.hpp"
#include "hash/sha256/sliced.hpp"

namespace vkmr::sha256 {
namespace {

/// kKeep with one bit for each byte. A table, since loading a mask takes no vector port.
constexpr auto kKeepBits = [] {
  std::array<std::uint64_t, kMostSpare + 1> masks{};
  for (std::size_t spare = 0; spare < kBlockSize; ++spare)
    masks[spare] = ~std::uint64_t{0} >> spare;
  return masks;
}();

struct Avx512 {
  using Word = __m512i;
  static constexpr std::size_t kLanes = 16;

  // The truth table of a function of three operands is its value for these.
  static constexpr int kX = 0xf0;
  static constexpr int kY = 0xcc;
  static constexpr int kZ = 0xaa;

  VKMR_INLINE static Word splat(std::uint32_t word) {
    return _mm512_set1_epi32(static_cast<int>(word));
  }
  VKMR_INLINE static Word add(Word x, Word y) { return _mm512_add_epi32(x, y); }
  VKMR_INLINE static Word and_or(Word x, Word y, Word z) {
    return _mm512_or_si512(_mm512_and_si512(x, y), z);
  }
  VKMR_INLINE static Word xor3(Word x, Word y, Word z) {
    return _mm512_ternarylogic_epi32(x, y, z, kX ^ kY ^ kZ);
  }
  VKMR_INLINE static Word choose(Word x, Word y, Word z) {
    return _mm512_ternarylogic_epi32(x, y, z, kZ ^ (kX & (kY ^ kZ)));
  }
  VKMR_INLINE static Word majority(Word x, Word y, Word z) {
    return _mm512_ternarylogic_epi32(x, y, z, (kX & kY) | (kZ & (kX | kY)));
  }
  template <int bits>
  VKMR_INLINE static Word shift(Word x) {
    return _mm512_srli_epi32(x, bits);
  }
  template <int bits>
  VKMR_INLINE static Word rotate(Word x) {
    return _mm512_ror_epi32(x, bits);
  }

  VKMR_INLINE static Word swap_bytes(Word x) {
    return _mm512_shuffle_epi8(x, _mm512_set4_epi64(kSwapHigh, kSwapLow, kSwapHigh, kSwapLow));
  }

  VKMR_INLINE static Word read(const std::uint8_t* bytes) { return _mm512_loadu_si512(bytes); }

  VKMR_INLINE static Word read(PartialBlock block) {
    return _mm512_mask_loadu_epi8(read(&kMark[block.spare]), kKeepBits[block.spare], block.bytes);
  }

  /// Transposes the 4 x 4 words in each quarter of four registers.
  VKMR_INLINE static void transpose_quarters(Word a, Word b, Word c, Word d, Word* out) {
    const Word low_ab = _mm512_unpacklo_epi32(a, b);
    const Word low_cd = _mm512_unpacklo_epi32(c, d);
    const Word high_ab = _mm512_unpackhi_epi32(a, b);
    const Word high_cd = _mm512_unpackhi_epi32(c, d);
    out[0] = _mm512_unpacklo_epi64(low_ab, low_cd);
    out[1] = _mm512_unpackhi_epi64(low_ab, low_cd);
    out[2] = _mm512_unpacklo_epi64(high_ab, high_cd);
    out[3] = _mm512_unpackhi_epi64(high_ab, high_cd);
  }

  template <class Source>
  VKMR_INLINE static void load(const Source* sources, Word* words) {
    // Quarter q of quads[lane + i] holds word 4q + i of the four lanes from `lane` on.
    Word quads[16];
    VKMR_UNROLL
    for (std::size_t lane = 0; lane < 16; lane += 4) {
      transpose_quarters(read(sources[lane]), read(sources[lane + 1]), read(sources[lane + 2]),
                         read(sources[lane + 3]), quads + lane);
    }
    constexpr int kEven = 0x88;  // Quarters 0 and 2 of each operand.
    constexpr int kOdd = 0xdd;
    VKMR_UNROLL
    for (std::size_t i = 0; i < 4; ++i) {
      const Word even_low = _mm512_shuffle_i32x4(quads[i], quads[4 + i], kEven);
      const Word odd_low = _mm512_shuffle_i32x4(quads[i], quads[4 + i], kOdd);
      const Word even_high = _mm512_shuffle_i32x4(quads[8 + i], quads[12 + i], kEven);
      const Word odd_high = _mm512_shuffle_i32x4(quads[8 + i], quads[12 + i], kOdd);
      words[i] = swap_bytes(_mm512_shuffle_i32x4(even_low, even_high, kEven));
      words[4 + i] = swap_bytes(_mm512_shuffle_i32x4(odd_low, odd_high, kEven));
      words[8 + i] = swap_bytes(_mm512_shuffle_i32x4(even_low, even_high, kOdd));
      words[12 + i] = swap_bytes(_mm512_shuffle_i32x4(odd_low, odd_high, kOdd));
    }
  }

  VKMR_INLINE static void store_halves(Word words, Digest* low, Digest* high) {
    const Word both = swap_bytes(words);
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(low), _mm512_castsi512_si256(both));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(high), _mm512_extracti64x4_epi64(both, 1));
  }

  VKMR_INLINE static void store(const Word* words, Digest* const* digests) {
    // Quarter q of front[i] and of back[i] make the digest of lane 4q + i.
    Word front[4];
    Word back[4];
    transpose_quarters(words[0], words[1], words[2], words[3], front);
    transpose_quarters(words[4], words[5], words[6], words[7], back);
    const Word quarters01 = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
    const Word quarters23 = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
    VKMR_UNROLL
    for (std::size_t i = 0; i < 4; ++i) {
      store_halves(_mm512_permutex2var_epi64(front[i], quarters01, back[i]), digests[i],
                   digests[4 + i]);
      store_halves(_mm512_permutex2var_epi64(front[i], quarters23, back[i]), digests[8 + i],
                   digests[12 + i]);
    }
  }
};

}  // namespace

constinit const Kernel kAvx512 = Batch<Sliced<Avx512>>::kernel("avx512", nullptr);

}  // namespace vkmr::sha256
