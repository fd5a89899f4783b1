#pragma once

// What the kernels' files share. Those are compiled with wider instructions than the rest, so the
// linker must never find a function in them that another file could use too: their own code has
// internal linkage or is forced inline, and a test looks for any that slipped through.

#include <array>
#include <cstdint>

#include "hash/sha256/constants.hpp"

#if defined(__GNUC__) || defined(__clang__)
#define VKMR_INLINE [[gnu::always_inline]] inline
#define VKMR_NO_INLINE [[gnu::noinline]]
#define VKMR_UNROLL _Pragma("GCC unroll 64")
#define VKMR_NO_UNROLL _Pragma("GCC unroll 1")
// Unrolls a loop over a few lanes, and leaves one over many to the vectoriser.
#define VKMR_VECTORISE _Pragma("GCC unroll 4")
#else
#define VKMR_INLINE __forceinline
#define VKMR_NO_INLINE __declspec(noinline)
#define VKMR_UNROLL
#define VKMR_NO_UNROLL
#define VKMR_VECTORISE
#endif

namespace vkmr::sha256 {

inline constexpr std::size_t kBlockWords = 16;
inline constexpr std::size_t kStateWords = 8;

using BlockWords = std::array<std::uint32_t, kBlockWords>;

/// What a block holds. It affects only how the code is laid out.
enum class Content { message, mostly_padding };

/// A block's spare bytes are those after its message. One more than all of them says that even the
/// end mark lies in an earlier block.
inline constexpr std::uint32_t kMostSpare = kBlockSize + 1;

/// Padding without a branch: a block becomes (block & kKeep[spare...]) | kMark[spare...].
alignas(64) inline constexpr auto kKeep = [] {
  std::array<std::uint8_t, kBlockSize + kMostSpare> mask{};
  for (std::size_t i = 0; i < kBlockSize; ++i) mask[i] = 0xff;
  return mask;
}();
alignas(64) inline constexpr auto kMark = [] {
  std::array<std::uint8_t, kBlockSize + kMostSpare> mark{};
  mark[kBlockSize] = kEndMark;
  return mark;
}();

/// The byte shuffle that turns four big-endian words into little-endian ones, in two halves.
inline constexpr std::int64_t kSwapLow = 0x0405060700010203;
inline constexpr std::int64_t kSwapHigh = 0x0c0d0e0f08090a0b;

/// One lane's next block: where it is, and its spare bytes, up to kMostSpare.
struct PartialBlock {
  const std::uint8_t* bytes;
  std::uint32_t spare;
};

}  // namespace vkmr::sha256
