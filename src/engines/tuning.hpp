#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "base/bytes.hpp"

namespace vkmr {

enum class Reduction { subgroup, plain };

/// How a GPU's shaders spell the rounds of the hash. shaders/sha256/compress.glsl has the reasons.
enum class HashForm { unrolled, variable_rotates, rolled };

inline constexpr std::array<std::pair<std::string_view, HashForm>, 3> kHashForms{
    {{"unrolled", HashForm::unrolled},
     {"variable-rotates", HashForm::variable_rotates},
     {"rolled", HashForm::rolled}}};

constexpr std::string_view name_of(HashForm form) {
  return kHashForms[static_cast<std::size_t>(form)].first;
}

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
  std::optional<HashForm> hash_form;
};

}  // namespace vkmr
