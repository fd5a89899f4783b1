#pragma once

#include <optional>
#include <string_view>

#include "spec/spec.hpp"

namespace vkmr {

/// How much is read to see what kind of file this is.
inline constexpr std::size_t kHeadSize = 64 * kKiB;

/// Why an input is probably not what the user thinks it is.
enum class Suspicion {
  gzip,
  zstd,
  /// Either of those, once more after decompression.
  compressed_twice,
  xz,
  bzip2,
  zip,
  lines_without_nuls,
  nuls_without_lines,
  unmarked_utf16le,
  unmarked_utf16be,
  appended_utf16,
  inner_byte_order_mark,
  cr_line_ends,
  binary,
  entry_bundle,
  hash_list,
  hash_in_header,
  /// It matters only in a scheme that has typed rows.
  untyped_addresses,
  block_json,
  block,
  /// Not found by suspect().
  row_in_header,
  /// Not found by suspect(): a block whose witness commitment cannot be checked.
  stripped_block,
};

/// `head` has the first kHeadSize bytes after any byte order mark, or all if there are fewer.
std::optional<Suspicion> suspect(std::string_view head, const Spec& spec);

/// How many lines at the start of `head` are plainly words, and no damaged hash or transaction, if
/// a line that may be one follows them.
std::uint64_t lines_like_header(std::string_view head, const Spec& spec);

}  // namespace vkmr
