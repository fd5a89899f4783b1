#pragma once

#include <array>
#include <cstdint>

#include "hash/sha256/kernel.hpp"

namespace vkmr::sha256 {

/// One word for each round: its constant, perhaps with the message schedule added.
using RoundWords = std::array<std::uint32_t, 64>;

// FIPS 180-4, section 5.3.3.
inline constexpr State kInitialState{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                     0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

// The kernels do not see these values: a compiler that did would build each vector of them on the
// ports that the rounds need, where a load costs nothing.
alignas(64) extern const RoundWords kRoundConstants;
/// The block that pads a 64-byte message never changes, so neither does its schedule.
alignas(64) extern const RoundWords kPaddingRounds;

inline constexpr std::uint8_t kEndMark = 0x80;
inline constexpr std::uint8_t kLeafPrefix = 0;
inline constexpr std::uint8_t kNodePrefix = 1;

/// The bytes that the construction puts before a record or a pair.
constexpr std::uint32_t prefix_size(Construction construction) {
  return construction == Construction::prefixed ? 1 : 0;
}

/// Messages of one class have equally many whole blocks, and equally many once they are padded.
constexpr std::size_t padding_class(std::size_t message_size) {
  return message_size / kBlockSize + (message_size + 8) / kBlockSize;
}

/// The blocks of a message once it has its end mark and its 8-byte length.
constexpr std::size_t padded_blocks(std::size_t message_size) {
  return (message_size + 8) / kBlockSize + 1;
}

}  // namespace vkmr::sha256
