#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "input/format.hpp"
#include "merkle/scheme.hpp"

namespace vkmr {

/// What the bytes of a batch are.
enum class Content {
  /// Whole lines of text as they were read. The engine finds the records.
  lines,
  /// Decoded records, with one spare byte after each.
  decoded,
  /// Records with nothing between them.
  chunks,
  /// Ready-made leaves with nothing between them.
  leaves,
};

constexpr Content content_of(const InputFormat& format) {
  if (format.chunk_size) return Content::chunks;
  if (format.encoding == Encoding::text) return Content::lines;
  return holds_leaves(format.encoding) ? Content::leaves : Content::decoded;
}

/// Consecutive records in an engine's buffer.
struct Batch {
  /// Batches are numbered in input order, from 0.
  std::uint64_t sequence = 0;
  /// How much of the input it stands for.
  std::uint64_t input_size = 0;
  Extent bytes{};
  /// Where the records or leaves lie, unless the content is lines.
  std::span<const Extent> records;
  /// The leaf of one more record, which ran past the buffer and so was hashed as it was read.
  std::optional<Digest> last_leaf;
  /// Where that record starts in the input, while it is counted but not yet hashed.
  std::optional<std::uint64_t> unhashed_at;
  /// All but the lines that the engine has to split.
  Tally tally;
};

}  // namespace vkmr
