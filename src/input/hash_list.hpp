#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "input/bytes/byte_source.hpp"

namespace vkmr {

// The ways in which people's files write a list of hashes.

/// Room for the longest path that sha256sum could print.
inline constexpr std::size_t kLongestHashLine = 64 * kKiB;

/// The hash in a line as sha256sum or vkmr prints it: `HASH  NAME`, or `TAG (NAME) = HASH`.
std::optional<std::string_view> hash_in_checksum_line(std::string_view line);

/// The line without white space, quotes, and commas at its end.
std::string_view bare_value(std::string_view line);

/// Returns the part of the line that should be a hash in hex: its bare value, or the hash of a
/// checksum line. Throws InputError for a line that is too long.
std::string_view hash_in_line(std::string_view line);

/// A line for each hash of a JSON array. Reading throws InputError for anything but such an array.
std::unique_ptr<ByteSource> lines_of_hash_array(std::unique_ptr<ByteSource> json);

}  // namespace vkmr
