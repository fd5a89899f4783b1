#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tree/compact_range.hpp"

namespace vkmr {

/// The largest state has 124 hashes, in 9 KiB.
inline constexpr std::size_t kMaxStateSize = 64 * kKiB;

/// What a run leaves behind for a later one to extend or merge.
struct SavedState {
  CompactRange range;
  /// In which the root is printed.
  ByteOrder order;
  /// Whether the leaves are those of a block's witness tree.
  bool witness = false;
  /// Whether the input ended within the last record, as in a line without its line end. It is saved
  /// only if has_large_last_subtree().
  bool ends_within_record = false;

  /// A hash as the users of this tree write it.
  [[nodiscard]] std::string shown(const Digest& digest) const {
    return range.scheme().shown(digest, order);
  }
};

/// The SHA-256, in hex, by which states and saved trees find accidents.
std::string checksum_of(std::string_view text);

/// Whether hashing the records of the last subtree again, to check them, could take long.
bool has_large_last_subtree(const CompactRange& range);

std::string format_state(const SavedState& state);
/// Throws InputError if the text is no state, is damaged, or has a later version.
SavedState parse_state(std::string_view text);

/// Errors name the file.
SavedState load_state(const std::string& path);
/// Whether the text begins as a state of any version does.
bool claims_to_be_state(std::string_view text);

}  // namespace vkmr
