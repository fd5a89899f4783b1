#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spec/spec.hpp"

namespace vkmr {

// The lines that vkmr prints for its inputs, and reads back. docs/formats.md defines them.

inline constexpr std::string_view kIsFromSha256sum =
    "these are SHA-256 sums, not Merkle roots; check them with `sha256sum -c`";

/// What a tagged line says beside the root.
struct RootTag {
  Spec spec;
  std::uint64_t records = 0;
};

struct CheckLine {
  /// The bytes are in the order in which the line has them.
  Digest root{};
  /// Only a tagged line can have several names. Those files then make one tree.
  std::vector<std::string> names;
  std::optional<RootTag> tag;
};

/// `RESULT  NAME` and a line end, with the name escaped as by GNU sha256sum 9.
std::string checksum_line(std::string_view result, std::string_view name);
void append_checksum_line(std::string_view result, std::string_view name, std::string& out);

/// `NAME: VERDICT` and a line end. As in sha256sum, only a name with a line end is escaped.
std::string verdict_line(std::string_view name, std::string_view verdict);

std::string tagged_line(const Digest& root, std::span<const std::string> names, const RootTag& tag);

/// Parses a tagged or untagged line that has no line end. Throws InputError.
CheckLine parse_check_line(std::string_view line);

}  // namespace vkmr
