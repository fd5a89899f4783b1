#pragma once

#include <array>
#include <bit>
#include <optional>
#include <string_view>

#include "input/bytes/byte_input.hpp"
#include "spec/spec.hpp"

// What the first bytes of an input show for certain.

namespace vkmr {

enum class Compression { gzip, zstd, xz, bzip2, zip };

constexpr std::string_view name_of(Compression compression) {
  constexpr std::array<std::string_view, 5> kNames{"gzip", "zstd", "xz", "bzip2", "zip"};
  return kNames[static_cast<std::size_t>(compression)];
}

/// Tells the format by the magic number that `head` starts with. Ten bytes are enough.
inline std::optional<Compression> compression_of(std::string_view head) {
  if (head.starts_with("\x1f\x8b")) return Compression::gzip;
  // A frame that decoders skip may come first, as from pzstd.
  const bool is_skippable =
      head.size() >= 4 && (head[0] & 0xf0) == 0x50 && head.substr(1, 3) == "\x2a\x4d\x18";
  if (head.starts_with("\x28\xb5\x2f\xfd") || is_skippable) return Compression::zstd;
  if (head.starts_with("\xfd\x37zXZ")) return Compression::xz;
  if (head.starts_with("BZh") && head.size() >= 10 &&
      (head.substr(4, 6) == "1AY&SY" || head.substr(4, 6) == "\x17rE8P\x90")) {
    return Compression::bzip2;
  }
  if (head.starts_with("PK\3\4") || head.starts_with("PK\5\6")) return Compression::zip;
  return std::nullopt;
}

/// How much is read to see what kind of file this is.
inline constexpr std::size_t kHeadSize = 64 * kKiB;

struct ByteOrderMark {
  /// This many bytes are enough to tell.
  static constexpr std::size_t kLongest = 4;

  /// Returns the mark that `head` starts with. Throws InputError for the mark of UTF-32.
  static ByteOrderMark of(std::string_view head);

  /// The size is 0 if there is no mark.
  std::size_t size = 0;
  std::optional<std::endian> utf16;
};

/// Makes `input` go on after its byte order mark, and in UTF-8.
ByteOrderMark read_as_text(ByteInput& input);

/// Throws InputError if the spec would make wrong records of an input that starts with `head`:
/// an archive, binary data, lines that end in CR alone, or addresses that should be bytes. `head`
/// has the first kHeadSize bytes after any byte order mark, or all if there are fewer.
void refuse_other_kinds(std::string_view head, const Spec& spec);

/// Throws InputError if an Ethereum scheme would hash the text of an address.
void refuse_addresses_as_text(std::string_view head, const Spec& spec);

/// Bitcoin's tree hashes a record of 64 bytes just as it hashes two children. So the inner nodes of
/// one level, written as records, have the root of the whole tree. All leaves stand on one level,
/// so one record that cannot be a pair of hashes rules that out.
///
/// The evidence of several inputs is the greatest of theirs.
enum class LeafEvidence { none, may_be_nodes, true_leaves };

/// `head` has the first bytes after any header, and `is_cut` says whether the input has more.
LeafEvidence leaf_evidence_in(std::string_view head, bool is_cut, const Spec& spec);

}  // namespace vkmr
