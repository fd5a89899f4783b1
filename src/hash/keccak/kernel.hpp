#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace vkmr::keccak {

inline constexpr std::size_t kStateWords = 25;
/// Keccak-256 takes in this many bytes for each permutation.
inline constexpr std::size_t kRate = 136;
inline constexpr std::size_t kMostLanes = 8;

/// Keccak-f[1600] (FIPS 202) on one instruction set.
struct Kernel {
  std::string_view name;
  /// How many states it permutes side by side.
  std::size_t lanes;
  /// Word w of state s is at states[w * lanes + s].
  void (*permute)(std::uint64_t* states);
};

// Each is defined by the file of its name, which is built only for its processor family.
extern const Kernel kPortable;
extern const Kernel kAvx2;
extern const Kernel kAvx512;

}  // namespace vkmr::keccak
