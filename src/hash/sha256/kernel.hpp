#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "hash/digest.hpp"
#include "hash/hasher.hpp"

namespace vkmr::sha256 {

inline constexpr std::size_t kBlockSize = 64;

inline constexpr std::size_t kMostLanes = 16;

/// Batch functions take records up to this size, whose length in bits fits one word.
inline constexpr std::size_t kLongestBatchRecord = 256 * kMiB;

/// How a tree's leaf and node hashes are made of SHA-256.
enum class Construction {
  /// SHA-256(SHA-256(message)), for a record and for a pair of nodes alike.
  doubled,
  /// SHA-256(0x00 || record) and SHA-256(0x01 || left || right).
  prefixed,
  /// SHA-256(message), for a record and for a pair of nodes alike.
  single,
};

using State = std::array<std::uint32_t, 8>;

/// One construction's batch functions on one instruction set.
struct BatchFunctions {
  /// For each i in `order`, leaves[i] becomes the leaf of records[i]. Neighbours in `order` are
  /// hashed side by side, so they should have about the same length. See also kRecordMargin
  /// and kLongestBatchRecord.
  void (*leaves)(const std::uint8_t* buffer, const Extent* records, const std::uint32_t* order,
                 std::size_t count, Digest* leaves);
  /// `parents` may be `children`.
  void (*pairs)(const Digest* children, std::size_t pair_count, Digest* parents);
};

/// SHA-256 on one instruction set.
struct Kernel {
  std::string_view name;
  /// How many messages it hashes side by side.
  std::size_t lanes;
  /// In the order of Construction.
  std::array<BatchFunctions, 3> constructions;
  /// Compresses whole blocks of a single message. Null where that would idle most lanes.
  void (*stream)(State& state, const std::uint8_t* blocks, std::size_t count);
  /// Compresses whole blocks of one message in each lane.
  void (*streams)(State* states, const std::uint8_t* const* blocks, std::size_t count);

  [[nodiscard]] const BatchFunctions& functions(Construction construction) const {
    return constructions[static_cast<std::size_t>(construction)];
  }
};

/// The kernels that this processor runs, the portable one first.
const std::vector<const Kernel*>& supported_kernels();

/// Where the processor's features leave a doubt, the first call times the candidates.
const Kernel& fastest_batch_kernel();
/// This kernel is also the fastest for a few messages.
const Kernel& fastest_stream_kernel();

// These checks against known answers take microseconds, and throw DeviceError on a wrong result.
/// Checks the construction's leaves and pairs, and the streams, in every lane.
void check_batch_functions(const Kernel& kernel, Construction construction);
void check_stream_function(const Kernel& kernel);

// Each is defined by the file of its name, which is built only for its processor family.
extern const Kernel kPortable;
extern const Kernel kAvx2;
extern const Kernel kAvx512;
extern const Kernel kShaNi;
extern const Kernel kArmV8;

}  // namespace vkmr::sha256
