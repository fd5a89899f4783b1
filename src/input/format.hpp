#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "hash/digest.hpp"
#include "tree/scheme.hpp"

namespace vkmr {

/// What a line holds. With `block` there are no lines, and the records are its transactions.
enum class Encoding { text, hex, base64, hash, txid, tx, wtx, block };

inline constexpr std::array<std::pair<std::string_view, Encoding>, 8> kEncodingNames{{
    {"text", Encoding::text},
    {"hex", Encoding::hex},
    {"base64", Encoding::base64},
    {"hash", Encoding::hash},
    {"txid", Encoding::txid},
    {"tx", Encoding::tx},
    {"wtx", Encoding::wtx},
    {"block", Encoding::block},
}};

constexpr std::string_view name_of(Encoding encoding) {
  return kEncodingNames[static_cast<std::size_t>(encoding)].first;
}

inline Encoding encoding_named(std::string_view name) {
  for (const auto& [known, encoding] : kEncodingNames) {
    if (known == name) return encoding;
  }
  throw InputError("unknown input '{}'", excerpt(name));
}

constexpr bool holds_leaves(Encoding encoding) {
  return encoding == Encoding::hash || encoding == Encoding::txid;
}

constexpr bool holds_transactions(Encoding encoding) {
  return encoding == Encoding::tx || encoding == Encoding::wtx || encoding == Encoding::block;
}

/// Whether the lines stand for the transactions of a Bitcoin block.
constexpr bool describes_block(Encoding encoding) {
  return encoding == Encoding::txid || holds_transactions(encoding);
}

/// The order in which users read and write the hashes of such a tree.
constexpr ByteOrder byte_order(Encoding encoding) {
  return describes_block(encoding) ? ByteOrder::display : ByteOrder::digest;
}

/// How bytes are cut into lines.
struct Framing {
  std::uint8_t separator = '\n';
  /// Whether a CR before the separator belongs to the line end.
  bool drops_cr = true;
  bool keeps_empty = false;
};

/// How bytes become records. docs/records.md defines it.
struct InputFormat {
  Encoding encoding = Encoding::text;
  bool exact = false;
  bool nul_separated = false;
  std::uint64_t header_lines = 0;
  /// If set, the input has no lines.
  std::optional<std::uint64_t> chunk_size;
  /// If not empty, lines are CSV rows with these columns, as RowTypes::text() writes them.
  std::string types;
  /// That of the scheme, which for_scheme() fills in.
  RowEncoding row_encoding = RowEncoding::none;
  /// Nothing leaves it to the scheme.
  std::optional<bool> sorts_leaves;
  // Only read_dataset() obeys these two.
  bool decompresses = false;
  bool lists_folders = false;

  bool operator==(const InputFormat&) const = default;

  [[nodiscard]] InputFormat for_scheme(const Scheme& scheme) const {
    InputFormat format = *this;
    if (!types.empty()) format.row_encoding = scheme.row_encoding;
    return format;
  }

  [[nodiscard]] bool sorts_in(const Scheme& scheme) const {
    return sorts_leaves.value_or(scheme.sorts_leaves);
  }
  /// Whether the tree cannot be begun until all its leaves are known.
  [[nodiscard]] bool holds_all_leaves_in(const Scheme& scheme) const {
    return scheme.shape == Shape::array || sorts_in(scheme);
  }

  [[nodiscard]] bool has_text_lines() const { return !nul_separated && !chunk_size; }
  /// Whether the ways in which editors save text are undone.
  [[nodiscard]] bool forgiving() const { return has_text_lines() && !exact; }
  [[nodiscard]] Framing framing() const {
    return {static_cast<std::uint8_t>(nul_separated ? '\0' : '\n'), forgiving(), exact};
  }
};

/// What was found in some part of the input. Lines that are not records were blank.
struct Tally {
  std::uint64_t records = 0;
  std::uint64_t lines = 0;
  std::uint64_t dropped_crs = 0;

  Tally& operator+=(const Tally& more) {
    records += more.records;
    lines += more.lines;
    dropped_crs += more.dropped_crs;
    return *this;
  }
  bool operator==(const Tally&) const = default;
};

}  // namespace vkmr
