#pragma once

#include <optional>

#include "base/bytes.hpp"

namespace vkmr {

enum class Reduction { subgroup, plain };

/// How an engine divides its work. What is left unset comes from the device. No choice changes a
/// root, and if the device cannot provide a size, the engine uses a smaller one.
struct Tuning {
  static constexpr std::uint64_t kMinSliceLeaves = 2;
  static constexpr std::uint64_t kMaxSliceLeaves = std::uint64_t{1} << 30;
  static constexpr std::size_t kMinBatchSize = 64;
  static constexpr std::size_t kMaxBatchSize = 256 * kMiB;
  static constexpr unsigned kMaxThreads = 1024;

  /// A power of two.
  std::optional<std::uint64_t> slice_leaves;
  std::optional<std::size_t> batch_size;
  std::optional<unsigned> threads;
  std::optional<Reduction> reduction;
  bool times_stages = false;
};

}  // namespace vkmr
