#include "hash/keccak/permutation.hpp"

namespace vkmr::keccak {
namespace {

struct Core {
  using Word = std::uint64_t;

  static Word load(const std::uint64_t* from) { return *from; }
  static void store(std::uint64_t* to, Word word) { *to = word; }
  static Word broadcast(std::uint64_t value) { return value; }
  static Word xor2(Word a, Word b) { return a ^ b; }
  static Word xor3(Word a, Word b, Word c) { return a ^ b ^ c; }
  static Word chi(Word a, Word b, Word c) { return a ^ (~b & c); }
  template <int kBits>
  static Word rotate(Word word) {
    return word << kBits | word >> (64 - kBits) % 64;
  }
};

}  // namespace

const Kernel kPortable{"portable", 1, Permutation<Core>::run};

}  // namespace vkmr::keccak
