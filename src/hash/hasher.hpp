#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "hash/digest.hpp"

namespace vkmr {

/// Where a record lies in a buffer: bytes [begin, end).
struct Extent {
  std::uint32_t begin;
  std::uint32_t end;

  [[nodiscard]] std::uint32_t size() const { return end - begin; }
};

/// Batch hashing loads whole blocks, so this many bytes on either side of a record must be
/// readable. Their values do not matter.
inline constexpr std::size_t kRecordMargin = 128;

/// The leaf of one record that arrives in pieces.
class LeafStream {
 public:
  virtual ~LeafStream() = default;
  virtual void update(Bytes piece) = 0;
  virtual Digest finish() = 0;
};

/// Gives the next piece of each of some records, all of one size, or no pieces at their end.
using PieceReader = std::function<std::span<const Bytes>()>;

/// A leaf hash and a node hash on the CPU. Safe from several threads.
class Hasher {
 public:
  virtual ~Hasher() = default;

  [[nodiscard]] virtual std::unique_ptr<LeafStream> start_leaf() const = 0;
  [[nodiscard]] virtual Digest node(const Digest& left, const Digest& right) const = 0;

  /// How many messages it hashes side by side in a large batch.
  [[nodiscard]] virtual std::size_t lanes() const { return 1; }

  // By default, these hash one message after another.
  /// leaves[i] becomes the leaf of records[i], which lies in `buffer` (see kRecordMargin).
  virtual void hash_leaves(const std::uint8_t* buffer, std::span<const Extent> records,
                           Digest* leaves) const;
  /// The same for up to lanes() records of one size that are too long to hold at once.
  virtual void hash_long_leaves(const PieceReader& next_pieces, std::span<Digest> leaves) const;

  /// parents[i] becomes the node over children 2i and 2i + 1. `parents` may be children.data().
  virtual void hash_pairs(std::span<const Digest> children, Digest* parents) const;

  [[nodiscard]] Digest leaf(Bytes record) const;
};

/// A hash function on one instruction set.
struct KernelInfo {
  std::string_view name;
  /// How many messages it hashes side by side.
  std::size_t lanes;
};

/// All the ways in which the CPU can compute one pair of leaf and node hashes.
class HashMethod {
 public:
  virtual ~HashMethod() = default;

  /// On this processor's fastest kernels, which have reproduced known answers.
  [[nodiscard]] virtual const Hasher& fastest() const = 0;
  /// Slow, and sharing no code with the kernels. It is for the reference engine.
  [[nodiscard]] virtual const Hasher& plain() const = 0;
  /// The kernels that this processor runs.
  [[nodiscard]] virtual std::vector<KernelInfo> kernels() const = 0;
  /// The one that fastest() uses for large batches.
  [[nodiscard]] virtual KernelInfo batch_kernel() const = 0;
  /// On one of kernels() alone. Null for any other name.
  [[nodiscard]] virtual std::unique_ptr<Hasher> on_kernel(std::string_view name) const = 0;

  // Calls of the compression function, from which benchmarks work out their ceilings.
  [[nodiscard]] virtual std::size_t compressions_per_leaf(std::size_t record_size) const = 0;
  [[nodiscard]] virtual std::size_t compressions_per_node() const = 0;
};

}  // namespace vkmr
