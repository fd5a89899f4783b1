#include <immintrin.h>

#include "hash/keccak/permutation.hpp"

namespace vkmr::keccak {
namespace {

struct Core {
  using Word = __m256i;

  static Word load(const std::uint64_t* from) {
    return _mm256_loadu_si256(reinterpret_cast<const Word*>(from));
  }
  static void store(std::uint64_t* to, Word word) {
    _mm256_storeu_si256(reinterpret_cast<Word*>(to), word);
  }
  static Word broadcast(std::uint64_t value) {
    return _mm256_set1_epi64x(static_cast<long long>(value));
  }
  static Word xor2(Word a, Word b) { return _mm256_xor_si256(a, b); }
  static Word xor3(Word a, Word b, Word c) { return xor2(xor2(a, b), c); }
  static Word chi(Word a, Word b, Word c) { return xor2(a, _mm256_andnot_si256(b, c)); }

  template <int kBits>
  static Word rotate(Word word) {
    if constexpr (kBits % 8 == 0) {
      // Whole bytes move in one shuffle.
      constexpr std::uint64_t kInOrder = 0x0706050403020100;
      constexpr auto kLow =
          static_cast<long long>(kInOrder << kBits | kInOrder >> (64 - kBits) % 64);
      constexpr long long kHigh = kLow + 0x0808080808080808;
      return kBits == 0 ? word
                        : _mm256_shuffle_epi8(word, _mm256_set_epi64x(kHigh, kLow, kHigh, kLow));
    } else {
      // More ports add than shift.
      const Word left = kBits == 1 ? _mm256_add_epi64(word, word) : _mm256_slli_epi64(word, kBits);
      return _mm256_or_si256(left, _mm256_srli_epi64(word, 64 - kBits));
    }
  }
};

}  // namespace

const Kernel kAvx2{"avx2", 4, Permutation<Core>::run};

}  // namespace vkmr::keccak
