#pragma once

#include <string>
#include <string_view>

#include "spec/spec.hpp"
#include "tree/compact_range.hpp"

namespace vkmr {

/// The hashes and options take 13 KiB at most. The rest is room for the largest checkpoint.
inline constexpr std::size_t kMaxStateSize = 2 * kMiB;

/// What an audit keeps about its log.
struct AuditedLog {
  /// The text of the last checkpoint, or nothing. If the audit was cut off, it has more entries
  /// than the state.
  std::string checkpoint;
  /// The entries before this one were not checked.
  std::uint64_t first_checked = 0;
};

/// What a run leaves behind for a later one to extend or merge.
struct SavedState {
  CompactRange range;
  /// How its records were made. Its scheme is that of the range.
  Spec spec;
  /// False for the states of audits and of releases before 2.0.0. Then `spec` only has the scheme,
  /// and an encoding that stands for the byte order and for a witness tree.
  bool knows_options = true;
  /// Whether the last record is a chunk of less than the full size.
  bool ends_in_short_chunk = false;
  /// The size of that chunk, or 0 if it is unknown. Only saved trees keep it.
  std::uint64_t short_chunk_size = 0;
  AuditedLog log;

  /// An empty tree, or an empty shard.
  static SavedState empty(const Spec& spec, std::uint64_t first_index = 0) {
    return {CompactRange(*spec.scheme, first_index), spec};
  }

  [[nodiscard]] std::uint64_t records() const { return range.end() - range.begin(); }
  /// The order in which the root is printed.
  [[nodiscard]] ByteOrder order() const { return byte_order(spec.encoding); }
  /// Whether the leaves are those of a block's witness tree.
  [[nodiscard]] bool is_witness_tree() const { return spec.encoding == Encoding::wtx; }
  /// A hash as the users of this tree write it.
  [[nodiscard]] std::string shown(const Digest& digest) const {
    return range.scheme().shown(digest, order());
  }
};

/// The SHA-256, in hex, by which states and saved trees find accidents.
std::string checksum_of(std::string_view text);

std::string format_state(const SavedState& state);
/// Throws InputError if the text is no state, is damaged, or has a later version.
SavedState parse_state(std::string_view text);

/// Whether the text begins as a state of any version does.
bool claims_to_be_state(std::string_view text);

}  // namespace vkmr
