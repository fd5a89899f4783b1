#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "hash/digest.hpp"

namespace vkmr {

inline constexpr std::size_t kMaxCheckpointSize = kMiB;

/// A transparency log's tree head (c2sp.org/tlog-checkpoint). Its signatures are not checked.
struct Checkpoint {
  /// The log's name.
  std::string origin;
  std::uint64_t size = 0;
  Digest root{};
  /// All of it, signatures included, with LF after each line.
  std::string text;

  /// Throws MismatchError unless it is the head of this tree.
  void check_tree(std::uint64_t tree_size, const Digest& tree_root) const;
};

/// Throws InputError.
Checkpoint parse_checkpoint(std::string_view text);
/// Errors name the file.
Checkpoint load_checkpoint(const std::string& path);

/// A number as checkpoints and tlog proofs write it: decimal, with no leading zero.
std::uint64_t parse_log_number(std::string_view text);
Digest parse_base64_digest(std::string_view text);

}  // namespace vkmr
