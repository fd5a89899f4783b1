#include <immintrin.h>

#include "hash/keccak/permutation.hpp"

namespace vkmr::keccak {
namespace {

struct Core {
  using Word = __m512i;

  static Word load(const std::uint64_t* from) { return _mm512_loadu_si512(from); }
  static void store(std::uint64_t* to, Word word) { _mm512_storeu_si512(to, word); }
  static Word broadcast(std::uint64_t value) {
    return _mm512_set1_epi64(static_cast<long long>(value));
  }
  static Word xor2(Word a, Word b) { return _mm512_xor_si512(a, b); }
  static Word xor3(Word a, Word b, Word c) { return _mm512_ternarylogic_epi64(a, b, c, 0x96); }
  static Word chi(Word a, Word b, Word c) { return _mm512_ternarylogic_epi64(a, b, c, 0xd2); }
  // Without a mask, g++ 12 warns of an uninitialised value in its own header.
  template <int kBits>
  static Word rotate(Word word) {
    return kBits == 0 ? word : _mm512_maskz_rol_epi64(0xff, word, kBits);
  }
};

}  // namespace

const Kernel kAvx512{"avx512", 8, Permutation<Core>::run};

}  // namespace vkmr::keccak
