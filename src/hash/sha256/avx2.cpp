#include <immintrin.h>

#include "hash/sha256/batch.hpp"
#include "hash/sha256/sliced.hpp"

namespace vkmr::sha256 {
namespace {

struct Avx2 {
  using Word = __m256i;
  static constexpr std::size_t kLanes = 8;

  VKMR_INLINE static Word splat(std::uint32_t word) {
    return _mm256_set1_epi32(static_cast<int>(word));
  }
  VKMR_INLINE static Word add(Word x, Word y) { return _mm256_add_epi32(x, y); }
  VKMR_INLINE static Word and_or(Word x, Word y, Word z) {
    return _mm256_or_si256(_mm256_and_si256(x, y), z);
  }
  VKMR_INLINE static Word xor3(Word x, Word y, Word z) {
    return _mm256_xor_si256(_mm256_xor_si256(x, y), z);
  }
  VKMR_INLINE static Word choose(Word x, Word y, Word z) {
    return _mm256_xor_si256(z, _mm256_and_si256(x, _mm256_xor_si256(y, z)));
  }
  VKMR_INLINE static Word majority(Word x, Word y, Word z) {
    return _mm256_xor_si256(y, _mm256_and_si256(_mm256_xor_si256(x, y), _mm256_xor_si256(y, z)));
  }
  template <int bits>
  VKMR_INLINE static Word shift(Word x) {
    return _mm256_srli_epi32(x, bits);
  }
  template <int bits>
  VKMR_INLINE static Word rotate(Word x) {
    return _mm256_or_si256(shift<bits>(x), _mm256_slli_epi32(x, 32 - bits));
  }

  VKMR_INLINE static Word swap_bytes(Word x) {
    return _mm256_shuffle_epi8(x, _mm256_set_epi64x(kSwapHigh, kSwapLow, kSwapHigh, kSwapLow));
  }

  VKMR_INLINE static Word read(const std::uint8_t* bytes, std::size_t offset) {
    return _mm256_loadu_si256(reinterpret_cast<const Word*>(bytes + offset));
  }

  VKMR_INLINE static Word read(PartialBlock block, std::size_t offset) {
    return and_or(read(block.bytes, offset), read(&kKeep[block.spare], offset),
                  read(&kMark[block.spare], offset));
  }

  /// Turns eight rows of eight words into columns, and swaps the bytes of each word.
  VKMR_INLINE static void transpose(const Word* rows, Word* columns) {
    Word quads[8];
    VKMR_UNROLL
    for (std::size_t i = 0; i < 8; i += 4) {
      const Word low01 = _mm256_unpacklo_epi32(rows[i], rows[i + 1]);
      const Word low23 = _mm256_unpacklo_epi32(rows[i + 2], rows[i + 3]);
      const Word high01 = _mm256_unpackhi_epi32(rows[i], rows[i + 1]);
      const Word high23 = _mm256_unpackhi_epi32(rows[i + 2], rows[i + 3]);
      quads[i] = _mm256_unpacklo_epi64(low01, low23);
      quads[i + 1] = _mm256_unpackhi_epi64(low01, low23);
      quads[i + 2] = _mm256_unpacklo_epi64(high01, high23);
      quads[i + 3] = _mm256_unpackhi_epi64(high01, high23);
    }
    VKMR_UNROLL
    for (std::size_t i = 0; i < 4; ++i) {
      columns[i] = swap_bytes(_mm256_permute2x128_si256(quads[i], quads[i + 4], 0x20));
      columns[i + 4] = swap_bytes(_mm256_permute2x128_si256(quads[i], quads[i + 4], 0x31));
    }
  }

  template <class Source>
  VKMR_INLINE static void load(const Source* sources, Word* words) {
    VKMR_UNROLL
    for (std::size_t half = 0; half < 2; ++half) {
      Word rows[8];
      VKMR_UNROLL
      for (std::size_t lane = 0; lane < 8; ++lane)
        rows[lane] = read(sources[lane], half * sizeof(Word));
      transpose(rows, words + 8 * half);
    }
  }

  VKMR_INLINE static void store(const Word* words, Digest* const* digests) {
    Word rows[8];
    transpose(words, rows);
    VKMR_UNROLL
    for (std::size_t lane = 0; lane < 8; ++lane) {
      _mm256_storeu_si256(reinterpret_cast<Word*>(digests[lane]), rows[lane]);
    }
  }
};

}  // namespace

constinit const Kernel kAvx2 = Batch<Sliced<Avx2>>::kernel("avx2", nullptr);

}  // namespace vkmr::sha256
