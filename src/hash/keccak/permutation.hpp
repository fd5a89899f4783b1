#pragma once

#include <utility>

#include "hash/keccak/kernel.hpp"

namespace vkmr::keccak {

// Plain arrays, since a function that kernels shared might get one kernel's instructions.
inline constexpr std::uint64_t kRoundConstants[] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};
inline constexpr int kRotations[kStateWords] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                                25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

/// The permutation, written once for all kernels. `Core` has a type Word, which holds one word of
/// each lane, and these functions of it: load, store, broadcast, xor2, xor3, rotate<bits>, and
/// chi(a, b, c) = a ^ (~b & c).
template <class Core>
class Permutation {
 public:
  static void run(std::uint64_t* states) {
    Word even[kStateWords];
    Word odd[kStateWords];
    for (std::size_t i = 0; i < kStateWords; ++i) even[i] = Core::load(states + i * kLanes);
    for (std::size_t i = 0; i < 24; i += 2) {
      round(even, odd, kRoundConstants[i], Five());
      round(odd, even, kRoundConstants[i + 1], Five());
    }
    for (std::size_t i = 0; i < kStateWords; ++i) Core::store(states + i * kLanes, even[i]);
  }

 private:
  using Word = typename Core::Word;
  using Five = std::make_index_sequence<5>;
  static constexpr std::size_t kLanes = sizeof(Word) / 8;

  template <std::size_t... kX>
  [[gnu::always_inline]] static void round(const Word* from, Word* to, std::uint64_t constant,
                                           std::index_sequence<kX...> five) {
    const Word parity[]{Core::xor3(Core::xor3(from[kX], from[kX + 5], from[kX + 10]), from[kX + 15],
                                   from[kX + 20])...};
    const Word theta[]{
        Core::xor2(parity[(kX + 4) % 5], Core::template rotate<1>(parity[(kX + 1) % 5]))...};
    (row<kX>(from, theta, to, five), ...);
    to[0] = Core::xor2(to[0], Core::broadcast(constant));
  }

  /// The word that the step pi moves to column x of row y.
  template <std::size_t kX, std::size_t kY>
  static constexpr std::size_t kSource = (kX + 3 * kY) % 5 + 5 * kX;

  template <std::size_t kY, std::size_t... kX>
  [[gnu::always_inline]] static void row(const Word* from, const Word* theta, Word* to,
                                         std::index_sequence<kX...> /*five*/) {
    const Word moved[]{Core::template rotate<kRotations[kSource<kX, kY>]>(
        Core::xor2(from[kSource<kX, kY>], theta[kSource<kX, kY> % 5]))...};
    ((to[5 * kY + kX] = Core::chi(moved[kX], moved[(kX + 1) % 5], moved[(kX + 2) % 5])), ...);
  }
};

}  // namespace vkmr::keccak
